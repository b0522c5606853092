-- SPDX-License-Identifier: GPL-2.0
create table t(a integer primary key, b text, c real);
with recursive n(i) as (select 1 union all select i+1 from n where i<5000) insert into t select i, hex(i*7919%10007)||printf('%d-%s',i,'x'), i*0.37 from n;
create index tb on t(b);
select count(*), sum(c) from t where b like '%3%';
select count(*) from t x join t y on x.b=y.b;
select substr(b,1,4) k, count(*), avg(c) from t group by k order by 2 desc, 1 limit 1;
