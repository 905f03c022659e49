create collation case_blind (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
alter table if exists sale alter channel type text collate case_blind, alter label type varchar(8) collate "en-x-icu";
alter table if exists area alter code type text collate case_blind;
alter table if exists shop alter name type text collate "de-x-icu", add primary key (country, number);
alter table if exists product add primary key (id);
