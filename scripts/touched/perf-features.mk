# SPDX-License-Identifier: GPL-2.0
# For perf's FEATURES_DUMP: what the sysroots have, and the headers of OpenCSD
feature-backtrace=1
feature-eventfd=1
feature-file-handle=1
feature-gettid=1
feature-glibc=1
feature-libdw=1
feature-libelf=1
feature-libelf-gelf_getnote=1
feature-libelf-getphdrnum=1
feature-libelf-getshdrstrndx=1
feature-libopencsd=1
feature-libtraceevent=1
feature-libzstd=1
feature-pthread-attr-setaffinity-np=1
feature-pthread-barrier=1
feature-reallocarray=1
feature-scandirat=1
feature-sched_getcpu=1
feature-setns=1
feature-timerfd=1
feature-zlib=1

# The backports' names for libdw's features
feature-dwarf=1
feature-dwarf_getcfi=1
feature-dwarf_getlocations=1
feature-libdw-dwarf-unwind=1
