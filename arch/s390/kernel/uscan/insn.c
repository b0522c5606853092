// SPDX-License-Identifier: GPL-2.0
/*
 * What an instruction does to the general registers and to the flow of control.
 *
 * An opcode that is not listed is UINSN_UNKNOWN, and the scanner does not read
 * past it. So a new instruction costs frames until it is added here, but cannot
 * cause a false one.
 */

#include "insn.h"

/* The register field starts at @bit; @writes is 0, 1, or 3 for an even-odd pair. */
#define OP(kind, bit, writes)	(UINSN_##kind << UINSN_KIND_SHIFT | (60 - (bit)) | (writes))
#define KIND(kind)		OP(kind, 8, 0)
#define NONE			KIND(PLAIN)
#define R8			OP(PLAIN, 8, 1)
#define R24			OP(PLAIN, 24, 1)
#define PAIR8			OP(PLAIN, 8, 3)
#define PAIR24			OP(PLAIN, 24, 3)

#define BY_BYTE(ops, byte, length)	{ ops, byte, 0xff, length }
#define BY_NIBBLE(ops, length)		{ ops, 1, 0x0f, length }

static const u16 ops_short[256] = {
	[0x04]		= NONE,			/* spm */
	[0x05]		= OP(BASR, 8, 1),	/* balr */
	[0x07]		= KIND(BCR),		/* bcr */
	[0x0a]		= KIND(SVC),		/* svc */
	[0x0d]		= OP(BASR, 8, 1),	/* basr */
	[0x0e ... 0x0f]	= KIND(PAIRS_RR),	/* mvcl clcl */
	[0x10 ... 0x14]	= R8,			/* lpr lnr ltr lcr nr */
	[0x15]		= NONE,			/* clr */
	[0x16 ... 0x18]	= R8,			/* or xr lr */
	[0x19]		= NONE,			/* cr */
	[0x1a ... 0x1b]	= R8,			/* ar sr */
	[0x1c ... 0x1d]	= PAIR8,		/* mr dr */
	[0x1e ... 0x1f]	= R8,			/* alr slr */
	[0x20 ... 0x40]	= NONE,			/* lpdr ... sth */
	[0x41]		= OP(LA, 8, 1),		/* la */
	[0x42]		= NONE,			/* stc */
	[0x43]		= R8,			/* ic */
	[0x44]		= NONE,			/* ex */
	[0x45]		= OP(BAS, 8, 1),	/* bal */
	[0x47]		= KIND(BC),		/* bc */
	[0x48]		= R8,			/* lh */
	[0x49]		= NONE,			/* ch */
	[0x4a ... 0x4c]	= R8,			/* ah sh mh */
	[0x4d]		= OP(BAS, 8, 1),	/* bas */
	[0x4e]		= NONE,			/* cvd */
	[0x4f]		= R8,			/* cvb */
	[0x50]		= NONE,			/* st */
	[0x51]		= R8,			/* lae */
	[0x54]		= R8,			/* n */
	[0x55]		= NONE,			/* cl */
	[0x56 ... 0x58]	= R8,			/* o x l */
	[0x59]		= NONE,			/* c */
	[0x5a ... 0x5b]	= R8,			/* a s */
	[0x5c ... 0x5d]	= PAIR8,		/* m d */
	[0x5e ... 0x5f]	= R8,			/* al sl */
	[0x60]		= NONE,			/* std */
	[0x67 ... 0x70]	= NONE,			/* mxd ld cd ad sd md dd aw sw ste */
	[0x71]		= R8,			/* ms */
	[0x78 ... 0x7f]	= NONE,			/* le ce ae se mde de au su */
	[0x84 ... 0x85]	= OP(COND_REL, 8, 1),	/* brxh brxle */
	[0x88 ... 0x8b]	= R8,			/* srl sll sra sla */
	[0x8c ... 0x8f]	= PAIR8,		/* srdl sldl srda slda */
	[0x90 ... 0x97]	= NONE,			/* stm tm mvi ts ni cli oi xi */
	[0x98]		= KIND(RANGE),		/* lm */
	[0x9a ... 0x9b]	= NONE,			/* lam stam */
	[0xa8 ... 0xa9]	= KIND(PAIRS_RR),	/* mvcle clcle */
	[0xaf]		= NONE,			/* mc */
	[0xba]		= R8,			/* cs */
	[0xbb]		= PAIR8,		/* cds */
	[0xbd ... 0xbe]	= NONE,			/* clm stcm */
	[0xbf]		= R8,			/* icm */
	[0xc5]		= NONE,			/* bprp */
	[0xc7]		= NONE,			/* bpp */
	[0xd0 ... 0xd7]	= NONE,			/* trtr mvn mvc mvz nc clc oc xc */
	[0xdc ... 0xdf]	= NONE,			/* tr trt ed edmk */
	[0xe1 ... 0xe2]	= NONE,			/* pku unpku */
	[0xe8 ... 0xea]	= NONE,			/* mvcin pka unpka */
	[0xf0 ... 0xf3]	= NONE,			/* srp mvo pack unpk */
	[0xf8 ... 0xfd]	= NONE,			/* zap cp ap sp mp dp */
};

static const u16 ops_01[256] = {
	[0x0a ... 0x0b]	= NONE,			/* pfpo tam */
};

static const u16 ops_a5[16] = {
	[0x0 ... 0xf]	= R8,			/* iihh ... llill */
};

static const u16 ops_a7[16] = {
	[0x0 ... 0x3]	= NONE,			/* tmlh tmll tmhh tmhl */
	[0x4]		= KIND(BRC),		/* brc */
	[0x5]		= OP(BRAS, 8, 1),	/* bras */
	[0x6 ... 0x7]	= OP(COND_REL, 8, 1),	/* brct brctg */
	[0x8 ... 0xa]	= R8,			/* lhi lghi ahi */
	[0xb]		= OP(AGHI, 8, 1),	/* aghi */
	[0xc ... 0xd]	= R8,			/* mhi mghi */
	[0xe ... 0xf]	= NONE,			/* chi cghi */
};

static const u16 ops_b2[256] = {
	[0x05]		= NONE,			/* stck */
	[0x22]		= R24,			/* ipm */
	[0x2d]		= NONE,			/* dxr */
	[0x41]		= KIND(PAIRS_RRE),	/* cksm */
	[0x44 ... 0x45]	= NONE,			/* sqdr sqer */
	[0x4d ... 0x4e]	= NONE,			/* cpya sar */
	[0x4f]		= R24,			/* ear */
	[0x52]		= R24,			/* msr */
	[0x55]		= KIND(TWO_RRE),	/* mvst */
	[0x57]		= KIND(PAIRS_RRE),	/* cuse */
	[0x5d ... 0x5e]	= KIND(TWO_RRE),	/* clst srst */
	[0x63]		= KIND(PAIRS_RRE),	/* cmpsc */
	[0x78]		= NONE,			/* stcke */
	[0x7c]		= NONE,			/* stckf */
	[0x99]		= NONE,			/* srnm */
	[0x9c ... 0x9d]	= NONE,			/* stfpc lfpc */
	[0xa5 ... 0xa7]	= KIND(PAIRS_RRE),	/* tre cu21 cu12 */
	[0xb0]		= NONE,			/* stfle */
	[0xb8 ... 0xb9]	= NONE,			/* srnmb srnmt */
	[0xbd]		= NONE,			/* lfas */
	[0xe8]		= NONE,			/* ppa */
	[0xec]		= R24,			/* etnd */
	[0xf8]		= NONE,			/* tend */
	[0xfa]		= NONE,			/* niai */
};

static const u16 ops_b3[256] = {
	[0x00 ... 0x1f]	= NONE,			/* lpebr ... msdbr */
	[0x24 ... 0x26]	= NONE,			/* lder lxdr lxer */
	[0x2e ... 0x2f]	= NONE,			/* maer mser */
	[0x36 ... 0x4d]	= NONE,			/* sqxr ... dxbr */
	[0x50 ... 0x51]	= NONE,			/* tbedr tbdr */
	[0x53]		= NONE,			/* diebr */
	[0x57 ... 0x59]	= NONE,			/* fiebra thder thdr */
	[0x5b]		= NONE,			/* didbr */
	[0x5f ... 0x63]	= NONE,			/* fidbra lpxr lnxr ltxr lcxr */
	[0x65 ... 0x67]	= NONE,			/* lxr lexr fixr */
	[0x69]		= NONE,			/* cxr */
	[0x70 ... 0x77]	= NONE,			/* lpdfr lndfr cpsdr lcdfr lzer lzdr lzxr fier */
	[0x7f]		= NONE,			/* fidr */
	[0x84 ... 0x85]	= NONE,			/* sfpc sfasr */
	[0x8c]		= R24,			/* efpc */
	[0x90 ... 0x92]	= NONE,			/* celfbr cdlfbr cxlfbr */
	[0x94 ... 0x96]	= NONE,			/* cefbra cdfbra cxfbra */
	[0x98 ... 0x9a]	= R24,			/* cfebra cfdbra cfxbra */
	[0x9c ... 0x9e]	= R24,			/* clfebr clfdbr clfxbr */
	[0xa0 ... 0xa2]	= NONE,			/* celgbr cdlgbr cxlgbr */
	[0xa4 ... 0xa6]	= NONE,			/* cegbra cdgbra cxgbra */
	[0xa8 ... 0xaa]	= R24,			/* cgebra cgdbra cgxbra */
	[0xac ... 0xae]	= R24,			/* clgebr clgdbr clgxbr */
	[0xb4 ... 0xb6]	= NONE,			/* cefr cdfr cxfr */
	[0xb8 ... 0xba]	= R24,			/* cfer cfdr cfxr */
	[0xc1]		= OP(LDGR, 28, 0),	/* ldgr */
	[0xc4 ... 0xc6]	= NONE,			/* cegr cdgr cxgr */
	[0xc8 ... 0xca]	= R24,			/* cger cgdr cgxr */
	[0xcd]		= OP(LGDR, 24, 1),	/* lgdr */
	[0xd0 ... 0xe0]	= NONE,			/* mdtra ... kdtr */
	[0xe1 ... 0xe3]	= R24,			/* cgdtra cudtr csdtr */
	[0xe4]		= NONE,			/* cdtr */
	[0xe5]		= R24,			/* eedtr */
	[0xe7]		= R24,			/* esdtr */
	[0xe8]		= NONE,			/* kxtr */
	[0xe9]		= R24,			/* cgxtra */
	[0xea ... 0xeb]	= PAIR24,		/* cuxtr csxtr */
	[0xec]		= NONE,			/* cxtr */
	[0xed]		= R24,			/* eextr */
	[0xef]		= R24,			/* esxtr */
	[0xf1 ... 0xf7]	= NONE,			/* cdgtra cdutr cdstr cedtr qadtr iedtr rrdtr */
	[0xf9 ... 0xff]	= NONE,			/* cxgtra cxutr cxstr cextr qaxtr iextr rrxtr */
};

static const u16 ops_b9[256] = {
	[0x00 ... 0x03]	= R24,			/* lpgr lngr ltgr lcgr */
	[0x04]		= OP(LGR, 24, 1),	/* lgr */
	[0x06 ... 0x0c]	= R24,			/* lgbr lghr agr sgr algr slgr msgr */
	[0x0d]		= PAIR24,		/* dsgr */
	[0x0f ... 0x14]	= R24,			/* lrvgr lpgfr lngfr ltgfr lcgfr lgfr */
	[0x16 ... 0x1c]	= R24,			/* llgfr llgtr agfr sgfr algfr slgfr msgfr */
	[0x1d]		= PAIR24,		/* dsgfr */
	[0x1e]		= KIND(PAIRS_RRE),	/* kmac */
	[0x1f]		= R24,			/* lrvr */
	[0x20]		= NONE,			/* cgr */
	[0x21]		= KIND(CLGR),		/* clgr */
	[0x26 ... 0x27]	= R24,			/* lbr lhr */
	[0x29]		= KIND(PAIRS_RRF),	/* kma */
	[0x2a ... 0x2b]	= KIND(PAIRS_RRE),	/* kmf kmo */
	[0x2c]		= NONE,			/* pcc */
	[0x2d]		= KIND(PAIRS_RRF),	/* kmctr */
	[0x2e ... 0x2f]	= KIND(PAIRS_RRE),	/* km kmc */
	[0x30 ... 0x31]	= NONE,			/* cgfr clgfr */
	[0x38]		= KIND(PAIRS_RRE),	/* sortl */
	[0x39]		= KIND(PAIRS_RRF),	/* dfltcc */
	[0x3a]		= KIND(PAIRS_RRE),	/* kdsa */
	[0x3b]		= NONE,			/* nnpa */
	[0x3c]		= KIND(PAIRS_RRE),	/* prno */
	[0x3e ... 0x3f]	= KIND(PAIRS_RRE),	/* kimd klmd */
	[0x41 ... 0x43]	= R24,			/* cfdtr clgdtr clfdtr */
	[0x49 ... 0x4b]	= R24,			/* cfxtr clgxtr clfxtr */
	[0x51 ... 0x53]	= NONE,			/* cdftr cdlgtr cdlftr */
	[0x59 ... 0x5b]	= NONE,			/* cxftr cxlgtr cxlftr */
	[0x60 ... 0x61]	= NONE,			/* cgrt clgrt */
	[0x64 ... 0x69]	= R24,			/* nngrk ocgrk nogrk nxgrk clzg ctzg */
	[0x6c ... 0x6d]	= R24,			/* bextg bdepg */
	[0x72 ... 0x73]	= NONE,			/* crt clrt */
	[0x74 ... 0x77]	= R24,			/* nnrk ocrk nork nxrk */
	[0x80 ... 0x82]	= R24,			/* ngr ogr xgr */
	[0x83]		= PAIR24,		/* flogr */
	[0x84 ... 0x85]	= R24,			/* llgcr llghr */
	[0x86 ... 0x87]	= PAIR24,		/* mlgr dlgr */
	[0x88 ... 0x89]	= R24,			/* alcgr slbgr */
	[0x8d]		= KIND(TWO_RRE),	/* epsw */
	[0x90 ... 0x93]	= KIND(PAIRS_RRE),	/* trtt trto trot troo */
	[0x94 ... 0x95]	= R24,			/* llcr llhr */
	[0x96 ... 0x97]	= PAIR24,		/* mlr dlr */
	[0x98 ... 0x99]	= R24,			/* alcr slbr */
	[0xb0 ... 0xb3]	= KIND(PAIRS_RRE),	/* cu14 cu24 cu41 cu42 */
	[0xbd]		= KIND(PAIRS_RRE),	/* trtre */
	[0xbe]		= KIND(TWO_RRE),	/* srstu */
	[0xbf]		= KIND(PAIRS_RRE),	/* trte */
	[0xc0]		= R24,			/* selfhr */
	[0xc8 ... 0xcb]	= R24,			/* ahhhr shhhr alhhhr slhhhr */
	[0xcd]		= NONE,			/* chhr */
	[0xcf]		= NONE,			/* clhhr */
	[0xd8 ... 0xdb]	= R24,			/* ahhlr shhlr alhhlr slhhlr */
	[0xdd]		= NONE,			/* chlr */
	[0xdf]		= NONE,			/* clhlr */
	[0xe0 ... 0xeb]	= R24,			/* locfhr ... slgrk */
	[0xec]		= PAIR24,		/* mgrk */
	[0xed]		= R24,			/* msgrkc */
	[0xf0]		= R24,			/* selr */
	[0xf2]		= R24,			/* locr */
	[0xf4 ... 0xfb]	= R24,			/* nrk ncrk ork xrk ark srk alrk slrk */
	[0xfd]		= R24,			/* msrkc */
};

static const u16 ops_c0[16] = {
	[0x0 ... 0x1]	= R8,			/* larl lgfi */
	[0x4]		= KIND(BRCL),		/* brcl */
	[0x5]		= OP(BRASL, 8, 1),	/* brasl */
	[0x6 ... 0xf]	= R8,			/* xihf ... llilf */
};

static const u16 ops_c2[16] = {
	[0x0 ... 0x1]	= R8,			/* msgfi msfi */
	[0x4]		= OP(SLGFI, 8, 1),	/* slgfi */
	[0x5]		= R8,			/* slfi */
	[0x8]		= OP(AGFI, 8, 1),	/* agfi */
	[0x9]		= R8,			/* afi */
	[0xa]		= OP(ALGFI, 8, 1),	/* algfi */
	[0xb]		= R8,			/* alfi */
	[0xc ... 0xf]	= NONE,			/* cgfi cfi clgfi clfi */
};

static const u16 ops_c4[16] = {
	[0x2]		= R8,			/* llhrl */
	[0x4 ... 0x6]	= R8,			/* lghrl lhrl llghrl */
	[0x7]		= NONE,			/* sthrl */
	[0x8]		= R8,			/* lgrl */
	[0xb]		= NONE,			/* stgrl */
	[0xc ... 0xe]	= R8,			/* lgfrl lrl llgfrl */
	[0xf]		= NONE,			/* strl */
};

static const u16 ops_c6[16] = {
	[0x0]		= KIND(EXRL),		/* exrl */
	[0x2]		= NONE,			/* pfdrl */
	[0x4 ... 0x8]	= NONE,			/* cghrl chrl clghrl clhrl cgrl */
	[0xa]		= NONE,			/* clgrl */
	[0xc ... 0xf]	= NONE,			/* cgfrl crl clgfrl clrl */
};

static const u16 ops_c8[16] = {
	[0x0]		= NONE,			/* mvcos */
	[0x1]		= R8,			/* ectg */
	[0x2]		= PAIR8,		/* csst */
	[0x4 ... 0x5]	= PAIR8,		/* lpd lpdg */
	[0x6 ... 0x7]	= R8,			/* cal calg */
	[0xf]		= R8,			/* calgf */
};

static const u16 ops_cc[16] = {
	[0x6]		= OP(BRCTH, 8, 1),	/* brcth */
	[0x8]		= R8,			/* aih */
	[0xa ... 0xb]	= R8,			/* alsih alsihn */
	[0xd]		= NONE,			/* cih */
	[0xf]		= NONE,			/* clih */
};

static const u16 ops_e3[256] = {
	[0x02]		= R8,			/* ltg */
	[0x04]		= OP(LG, 8, 1),		/* lg */
	[0x06]		= R8,			/* cvby */
	[0x08 ... 0x0c]	= R8,			/* ag sg alg slg msg */
	[0x0d]		= PAIR8,		/* dsg */
	[0x0e ... 0x0f]	= R8,			/* cvbg lrvg */
	[0x12]		= R8,			/* lt */
	[0x14 ... 0x1c]	= R8,			/* lgf lgh llgf llgt agf sgf algf slgf msgf */
	[0x1d]		= PAIR8,		/* dsgf */
	[0x1e ... 0x1f]	= R8,			/* lrv lrvh */
	[0x20 ... 0x21]	= NONE,			/* cg clg */
	[0x24]		= OP(STG, 8, 0),	/* stg */
	[0x25 ... 0x26]	= NONE,			/* ntstg cvdy */
	[0x2a]		= R8,			/* lzrg */
	[0x2e ... 0x31]	= NONE,			/* cvdg strvg cgf clgf */
	[0x32]		= R8,			/* ltgf */
	[0x34]		= NONE,			/* cgh */
	[0x36]		= NONE,			/* pfd */
	[0x38 ... 0x3c]	= R8,			/* agh sgh llzrgf lzrf mgh */
	[0x3e ... 0x3f]	= NONE,			/* strv strvh */
	[0x47]		= KIND(BIC),		/* bic */
	[0x48]		= R8,			/* llgfsg */
	[0x49]		= NONE,			/* stgsc */
	[0x4c]		= R8,			/* lgg */
	[0x4d]		= NONE,			/* lgsc */
	[0x50]		= NONE,			/* sty */
	[0x51]		= R8,			/* msy */
	[0x53 ... 0x54]	= R8,			/* msc ny */
	[0x55]		= NONE,			/* cly */
	[0x56 ... 0x58]	= R8,			/* oy xy ly */
	[0x59]		= NONE,			/* cy */
	[0x5a ... 0x5b]	= R8,			/* ay sy */
	[0x5c]		= PAIR8,		/* mfy */
	[0x5e ... 0x69]	= R8,			/* aly ... llxaq */
	[0x70]		= NONE,			/* sthy */
	[0x71]		= OP(LAY, 8, 1),	/* lay */
	[0x72]		= NONE,			/* stcy */
	[0x73]		= R8,			/* icy */
	[0x75 ... 0x78]	= R8,			/* laey lb lgb lhy */
	[0x79]		= NONE,			/* chy */
	[0x7a ... 0x7c]	= R8,			/* ahy shy mhy */
	[0x80 ... 0x83]	= R8,			/* ng og xg msgc */
	[0x84]		= PAIR8,		/* mg */
	[0x85]		= R8,			/* lgat */
	[0x86 ... 0x87]	= PAIR8,		/* mlg dlg */
	[0x88 ... 0x89]	= R8,			/* alcg slbg */
	[0x8e]		= NONE,			/* stpq */
	[0x8f]		= PAIR8,		/* lpq */
	[0x90 ... 0x91]	= R8,			/* llgc llgh */
	[0x94 ... 0x95]	= R8,			/* llc llh */
	[0x96 ... 0x97]	= PAIR8,		/* ml dl */
	[0x98 ... 0x99]	= R8,			/* alc slb */
	[0x9c ... 0x9d]	= R8,			/* llgtat llgfat */
	[0x9f]		= R8,			/* lat */
	[0xc0]		= R8,			/* lbh */
	[0xc2]		= R8,			/* llch */
	[0xc3]		= NONE,			/* stch */
	[0xc4]		= R8,			/* lhh */
	[0xc6]		= R8,			/* llhh */
	[0xc7]		= NONE,			/* sthh */
	[0xc8]		= R8,			/* lfhat */
	[0xca]		= R8,			/* lfh */
	[0xcb]		= NONE,			/* stfh */
	[0xcd]		= NONE,			/* chf */
	[0xcf]		= NONE,			/* clhf */
};

static const u16 ops_e5[256] = {
	[0x0a]		= NONE,			/* mvcrl */
	[0x44]		= NONE,			/* mvhhi */
	[0x48]		= NONE,			/* mvghi */
	[0x4c]		= NONE,			/* mvhi */
	[0x54 ... 0x55]	= NONE,			/* chhsi clhhsi */
	[0x58 ... 0x59]	= NONE,			/* cghsi clghsi */
	[0x5c ... 0x5d]	= NONE,			/* chsi clfhsi */
	[0x60 ... 0x61]	= NONE,			/* tbegin tbeginc */
};

static const u16 ops_e6[256] = {
	[0x01 ... 0x07]	= NONE,			/* vlebrh ... vler */
	[0x09 ... 0x0b]	= NONE,			/* vstebrh vstebrg vstebrf */
	[0x0e ... 0x0f]	= NONE,			/* vstbr vster */
	[0x34 ... 0x35]	= NONE,			/* vpkz vlrl */
	[0x37]		= NONE,			/* vlrlr */
	[0x3c ... 0x3d]	= NONE,			/* vupkz vstrl */
	[0x3f]		= NONE,			/* vstrlr */
	[0x49 ... 0x4a]	= NONE,			/* vlip vcvdq */
	[0x4e]		= NONE,			/* vcvbq */
	[0x50]		= R8,			/* vcvb */
	[0x51]		= NONE,			/* vclzdp */
	[0x52]		= R8,			/* vcvbg */
	[0x54 ... 0x56]	= NONE,			/* vupkzh vcnf vclfnh */
	[0x58 ... 0x5f]	= NONE,			/* vcvd vsrp vcvdg vpsop vupkzl vcfn vclfnl vtp */
	[0x70 ... 0x75]	= NONE,			/* vpkzr vap vsrpr vsp vschp vcrnf */
	[0x77 ... 0x7f]	= NONE,			/* vcp vmp vmsp vdp vrp vscshp vcsph vsdp vtz */
};

static const u16 ops_e7[256] = {
	[0x00 ... 0x0b]	= NONE,			/* vleb ... vstef */
	[0x0e]		= NONE,			/* vst */
	[0x12 ... 0x13]	= NONE,			/* vgeg vgef */
	[0x1a ... 0x1b]	= NONE,			/* vsceg vscef */
	[0x21]		= R8,			/* vlgv */
	[0x22]		= NONE,			/* vlvg */
	[0x27]		= R8,			/* lcbb */
	[0x30]		= NONE,			/* vesl */
	[0x33]		= NONE,			/* verll */
	[0x36 ... 0x38]	= NONE,			/* vlm vll vesrl */
	[0x3a]		= NONE,			/* vesra */
	[0x3e ... 0x46]	= NONE,			/* vstm ... vgm */
	[0x4a]		= NONE,			/* vftci */
	[0x4d]		= NONE,			/* vrep */
	[0x50]		= NONE,			/* vpopct */
	[0x52 ... 0x54]	= NONE,			/* vctz vclz vgem */
	[0x56]		= NONE,			/* vlr */
	[0x5c]		= NONE,			/* vistr */
	[0x5f ... 0x62]	= NONE,			/* vseg vmrl vmrh vlvgp */
	[0x64 ... 0x70]	= NONE,			/* vsum ... veslv */
	[0x72 ... 0x75]	= NONE,			/* verim verllv vsl vslb */
	[0x77 ... 0x78]	= NONE,			/* vsldb vesrlv */
	[0x7a]		= NONE,			/* vesrav */
	[0x7c ... 0x82]	= NONE,			/* vsrl vsrlb vsra vsrab vfee vfene vfae */
	[0x84 ... 0x8f]	= NONE,			/* vpdi ... vfma */
	[0x94 ... 0x95]	= NONE,			/* vpk vpkls */
	[0x97]		= NONE,			/* vpks */
	[0x9e ... 0x9f]	= NONE,			/* vfnms vfnma */
	[0xa1 ... 0xa7]	= NONE,			/* vmlh vml vmh vmle vmlo vme vmo */
	[0xa9 ... 0xb4]	= NONE,			/* vmalh ... vgfm */
	[0xb8 ... 0xb9]	= NONE,			/* vmsl vaccc */
	[0xbb ... 0xbd]	= NONE,			/* vac vgfma vsbcbi */
	[0xbf ... 0xc5]	= NONE,			/* vsbi vclfp vcfpl vcsfp vcfps vfll vflr */
	[0xc7]		= NONE,			/* vfi */
	[0xca ... 0xcc]	= NONE,			/* wfk wfc vfpso */
	[0xce]		= NONE,			/* vfsq */
	[0xd4 ... 0xd9]	= NONE,			/* vupll vuplh vupl vuph vtm vecl */
	[0xdb]		= NONE,			/* vec */
	[0xde ... 0xdf]	= NONE,			/* vlc vlp */
	[0xe2 ... 0xe3]	= NONE,			/* vfs vfa */
	[0xe5]		= NONE,			/* vfd */
	[0xe7 ... 0xe8]	= NONE,			/* vfm vfce */
	[0xea ... 0xeb]	= NONE,			/* vfche vfch */
	[0xee ... 0xf3]	= NONE,			/* vfmin vfmax vavgl vacc vavg va */
	[0xf5]		= NONE,			/* vscbi */
	[0xf7 ... 0xf9]	= NONE,			/* vs vceq vchl */
	[0xfb ... 0xff]	= NONE,			/* vch vmnl vmxl vmn vmx */
};

static const u16 ops_eb[256] = {
	[0x04]		= KIND(LMG),		/* lmg */
	[0x0a ... 0x0d]	= R8,			/* srag slag srlg sllg */
	[0x14]		= R8,			/* csy */
	[0x1c ... 0x1d]	= R8,			/* rllg rll */
	[0x20 ... 0x21]	= NONE,			/* clmh clmy */
	[0x23]		= NONE,			/* clt */
	[0x24]		= KIND(STMG),		/* stmg */
	[0x26]		= NONE,			/* stmh */
	[0x2b ... 0x2d]	= NONE,			/* clgt stcmh stcmy */
	[0x30]		= R8,			/* csg */
	[0x31]		= PAIR8,		/* cdsy */
	[0x3e]		= PAIR8,		/* cdsg */
	[0x4c]		= R8,			/* ecag */
	[0x51 ... 0x52]	= NONE,			/* tmy mviy */
	[0x54 ... 0x57]	= NONE,			/* niy cliy oiy xiy */
	[0x6a]		= NONE,			/* asi */
	[0x6e]		= NONE,			/* alsi */
	[0x7a]		= NONE,			/* agsi */
	[0x7e]		= NONE,			/* algsi */
	[0x80 ... 0x81]	= R8,			/* icmh icmy */
	[0x8e ... 0x8f]	= KIND(PAIRS_RR),	/* mvclu clclu */
	[0x90]		= NONE,			/* stmy */
	[0x96]		= KIND(RANGE),		/* lmh */
	[0x98]		= KIND(RANGE),		/* lmy */
	[0x9a ... 0x9b]	= NONE,			/* lamy stamy */
	[0xc0]		= NONE,			/* tp */
	[0xdc ... 0xe0]	= R8,			/* srak slak srlk sllk locfh */
	[0xe1]		= NONE,			/* stocfh */
	[0xe2]		= R8,			/* locg */
	[0xe3]		= NONE,			/* stocg */
	[0xe4]		= R8,			/* lang */
	[0xe6 ... 0xe8]	= R8,			/* laog laxg laag */
	[0xea]		= R8,			/* laalg */
	[0xf2]		= R8,			/* loc */
	[0xf3]		= NONE,			/* stoc */
	[0xf4]		= R8,			/* lan */
	[0xf6 ... 0xf8]	= R8,			/* lao lax laa */
	[0xfa]		= R8,			/* laal */
};

static const u16 ops_ec[256] = {
	[0x42]		= R8,			/* lochi */
	[0x44 ... 0x45]	= OP(COND_REL, 8, 1),	/* brxhg brxlg */
	[0x46]		= R8,			/* locghi */
	[0x4e]		= R8,			/* lochhi */
	[0x51]		= R8,			/* risblg */
	[0x54 ... 0x57]	= R8,			/* rnsbg risbg rosbg rxsbg */
	[0x59]		= R8,			/* risbgn */
	[0x5d]		= R8,			/* risbhg */
	[0x64 ... 0x65]	= KIND(COND_REL),	/* cgrj clgrj */
	[0x70 ... 0x73]	= NONE,			/* cgit clgit cit clfit */
	[0x76 ... 0x77]	= KIND(COND_REL),	/* crj clrj */
	[0x7c ... 0x7f]	= KIND(COND_REL),	/* cgij clgij cij clij */
	[0xd8]		= R8,			/* ahik */
	[0xd9]		= OP(AGHIK, 8, 1),	/* aghik */
	[0xda ... 0xdb]	= R8,			/* alhsik alghsik */
	[0xe4 ... 0xe5]	= KIND(COND_BASE),	/* cgrb clgrb */
	[0xf6 ... 0xf7]	= KIND(COND_BASE),	/* crb clrb */
	[0xfc ... 0xff]	= KIND(COND_BASE),	/* cgib clgib cib clib */
};

static const u16 ops_ed[256] = {
	[0x04 ... 0x12]	= NONE,			/* ldeb ... tcxb */
	[0x14 ... 0x15]	= NONE,			/* sqeb sqdb */
	[0x17 ... 0x1f]	= NONE,			/* meeb kdb cdb adb sdb mdb ddb madb msdb */
	[0x24 ... 0x26]	= NONE,			/* lde lxd lxe */
	[0x2e ... 0x2f]	= NONE,			/* mae mse */
	[0x34 ... 0x35]	= NONE,			/* sqe sqd */
	[0x37 ... 0x41]	= NONE,			/* mee ... srdt */
	[0x48 ... 0x49]	= NONE,			/* slxt srxt */
	[0x50 ... 0x51]	= NONE,			/* tdcet tdget */
	[0x54 ... 0x55]	= NONE,			/* tdcdt tdgdt */
	[0x58 ... 0x59]	= NONE,			/* tdcxt tdgxt */
	[0x64 ... 0x67]	= NONE,			/* ley ldy stey stdy */
	[0xa8 ... 0xaf]	= NONE,			/* czdt czxt cdzt cxzt cpdt cpxt cdpt cxpt */
};

const struct uinsn_group uinsn_groups[256] = {
	[0x00]		= BY_BYTE(ops_short, 0, 2),
	[0x01]		= BY_BYTE(ops_01, 1, 2),
	[0x02 ... 0x3f]	= BY_BYTE(ops_short, 0, 2),
	[0x40 ... 0xa4]	= BY_BYTE(ops_short, 0, 4),
	[0xa5]		= BY_NIBBLE(ops_a5, 4),
	[0xa6]		= BY_BYTE(ops_short, 0, 4),
	[0xa7]		= BY_NIBBLE(ops_a7, 4),
	[0xa8 ... 0xb1]	= BY_BYTE(ops_short, 0, 4),
	[0xb2]		= BY_BYTE(ops_b2, 1, 4),
	[0xb3]		= BY_BYTE(ops_b3, 1, 4),
	[0xb4 ... 0xb8]	= BY_BYTE(ops_short, 0, 4),
	[0xb9]		= BY_BYTE(ops_b9, 1, 4),
	[0xba ... 0xbf]	= BY_BYTE(ops_short, 0, 4),
	[0xc0]		= BY_NIBBLE(ops_c0, 6),
	[0xc1]		= BY_BYTE(ops_short, 0, 6),
	[0xc2]		= BY_NIBBLE(ops_c2, 6),
	[0xc3]		= BY_BYTE(ops_short, 0, 6),
	[0xc4]		= BY_NIBBLE(ops_c4, 6),
	[0xc5]		= BY_BYTE(ops_short, 0, 6),
	[0xc6]		= BY_NIBBLE(ops_c6, 6),
	[0xc7]		= BY_BYTE(ops_short, 0, 6),
	[0xc8]		= BY_NIBBLE(ops_c8, 6),
	[0xc9 ... 0xcb]	= BY_BYTE(ops_short, 0, 6),
	[0xcc]		= BY_NIBBLE(ops_cc, 6),
	[0xcd ... 0xe2]	= BY_BYTE(ops_short, 0, 6),
	[0xe3]		= BY_BYTE(ops_e3, 5, 6),
	[0xe4]		= BY_BYTE(ops_short, 0, 6),
	[0xe5]		= BY_BYTE(ops_e5, 1, 6),
	[0xe6]		= BY_BYTE(ops_e6, 5, 6),
	[0xe7]		= BY_BYTE(ops_e7, 5, 6),
	[0xe8 ... 0xea]	= BY_BYTE(ops_short, 0, 6),
	[0xeb]		= BY_BYTE(ops_eb, 5, 6),
	[0xec]		= BY_BYTE(ops_ec, 5, 6),
	[0xed]		= BY_BYTE(ops_ed, 5, 6),
	[0xee ... 0xff]	= BY_BYTE(ops_short, 0, 6),
};

/* The registers of a load or store multiple, which may wrap around. */
unsigned int uinsn_range(u64 bits)
{
	unsigned int first = uinsn_field(bits, 8), last = uinsn_field(bits, 12);
	unsigned int from_first = 0x10000 - (1U << first), to_last = (2U << last) - 1;

	return first <= last ? from_first & to_last : from_first | to_last;
}

/* Like uinsn_writes(), for an instruction of any kind. It may name too many. */
unsigned int uinsn_writes_many(unsigned int op, u64 bits)
{
	switch (uinsn_kind(op)) {
	case UINSN_LMG:
	case UINSN_RANGE:
		return uinsn_range(bits);
	case UINSN_TWO_RRE:
		return 1U << uinsn_field(bits, 24) | 1U << uinsn_field(bits, 28);
	case UINSN_PAIRS_RR:
		return 3U << uinsn_field(bits, 8) | 3U << uinsn_field(bits, 12);
	case UINSN_PAIRS_RRE:
		return 3U << uinsn_field(bits, 24) | 3U << uinsn_field(bits, 28);
	case UINSN_PAIRS_RRF:
		return 3U << uinsn_field(bits, 24) | 3U << uinsn_field(bits, 28) |
		       3U << uinsn_field(bits, 16);
	default:
		return uinsn_writes(op, bits);
	}
}
