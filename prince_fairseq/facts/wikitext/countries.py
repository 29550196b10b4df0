"""The countries that have a template named by their ISO or Olympic code, such as `{{FRA}}`."""

import re

_TABLE = """
AFG Afghanistan; ALB Albania; DZA ALG Algeria; AND Andorra; AGO ANG Angola; ATG Antigua and Barbuda; ARG Argentina;
ARM Armenia; AUS Australia; AUT Austria; AZE Azerbaijan; BHS BAH Bahamas; BHR Bahrain; BGD BAN Bangladesh; BRB Barbados;
BLR Belarus; BEL Belgium; BLZ Belize; BEN Benin; BMU Bermuda; BTN Bhutan; BOL Bolivia; BIH Bosnia and Herzegovina;
BWA BOT Botswana; BRA Brazil; BRN Brunei; BGR BUL Bulgaria; BFA Burkina Faso; BDI Burundi; KHM Cambodia; CMR Cameroon;
CAN Canada; CPV Cape Verde; CAF Central African Republic; TCD Chad; CHL CHI Chile; CHN PRC China; COL Colombia;
COM Comoros; COG Republic of the Congo; COD Democratic Republic of the Congo; CRI CRC Costa Rica; CIV Ivory Coast;
HRV CRO Croatia; CUB Cuba; CYP Cyprus; CZE Czech Republic; CSK TCH Czechoslovakia; DNK DEN Denmark; DJI Djibouti;
DMA Dominica; DOM Dominican Republic; DDR GDR East Germany; TLS East Timor; ECU Ecuador; EGY Egypt; SLV El Salvador;
ENG England; GNQ Equatorial Guinea; ERI Eritrea; EST Estonia; SWZ Eswatini; ETH Ethiopia; EU European Union;
FRO Faroe Islands; FJI FIJ Fiji; FIN Finland; FRA France; GAB Gabon; GMB Gambia; GEO Georgia; DEU GER Germany;
GHA Ghana; GIB Gibraltar; GRC GRE Greece; GRL Greenland; GRD Grenada; GUM Guam; GTM GUA Guatemala; GIN Guinea;
GNB Guinea-Bissau; GUY Guyana; HTI HAI Haiti; HND HON Honduras; HKG Hong Kong; HUN Hungary; ISL Iceland; IND India;
IDN INA Indonesia; IRN IRI Iran; IRQ Iraq; IRL Ireland; ISR Israel; ITA Italy; JAM Jamaica; JPN Japan; JOR Jordan;
KAZ Kazakhstan; KEN Kenya; KIR Kiribati; KOS Kosovo; KWT KUW Kuwait; KGZ Kyrgyzstan; LAO Laos; LVA LAT Latvia;
LBN Lebanon; LSO Lesotho; LBR Liberia; LBY Libya; LIE Liechtenstein; LTU Lithuania; LUX Luxembourg; MAC Macau;
MDG Madagascar; MWI Malawi; MYS MAS Malaysia; MDV Maldives; MLI Mali; MLT Malta; MHL Marshall Islands; MRT Mauritania;
MUS Mauritius; MEX Mexico; FSM Federated States of Micronesia; MDA Moldova; MCO MON Monaco; MNG MGL Mongolia;
MNE Montenegro; MAR Morocco; MOZ Mozambique; MMR MYA Myanmar; NAM Namibia; NRU Nauru; NPL NEP Nepal;
NLD NED Netherlands; NZL NZ New Zealand; NIC Nicaragua; NER Niger; NGA NGR Nigeria; PRK North Korea;
MKD North Macedonia; NIR Northern Ireland; NOR Norway; OMN Oman; PAK Pakistan; PLW Palau; PSE Palestine; PAN Panama;
PNG Papua New Guinea; PRY PAR Paraguay; PER Peru; PHL PHI Philippines; POL Poland; PRT POR Portugal;
PRI PUR Puerto Rico; QAT Qatar; ROU ROM Romania; RUS Russia; RWA Rwanda; KNA Saint Kitts and Nevis; LCA Saint Lucia;
VCT Saint Vincent and the Grenadines; WSM Samoa; SMR San Marino; STP São Tomé and Príncipe; SAU KSA Saudi Arabia;
SCO Scotland; SEN Senegal; SRB Serbia; SCG Serbia and Montenegro; SYC Seychelles; SLE Sierra Leone; SGP SIN Singapore;
SVK Slovakia; SVN SLO Slovenia; SLB Solomon Islands; SOM Somalia; ZAF RSA South Africa; KOR South Korea;
SSD South Sudan; URS USSR Soviet Union; ESP Spain; LKA SRI Sri Lanka; SDN Sudan; SUR Suriname; SWE Sweden;
CHE SUI Switzerland; SYR Syria; TWN Taiwan; TJK Tajikistan; TZA TAN Tanzania; THA Thailand; TGO Togo; TON Tonga;
TTO TRI Trinidad and Tobago; TUN Tunisia; TUR Turkey; TKM Turkmenistan; TUV Tuvalu; UGA Uganda; UKR Ukraine;
ARE UAE United Arab Emirates; GBR UK United Kingdom; USA US United States; URY URU Uruguay; UZB Uzbekistan; VUT Vanuatu;
VAT Vatican City; VEN Venezuela; VNM VIE Vietnam; WAL Wales; FRG West Germany; YEM Yemen; YUG Yugoslavia;
ZMB ZAM Zambia; ZWE ZIM Zimbabwe;
"""
COUNTRIES = {code: name for codes, name in re.findall(r"((?:[A-Z]+ )+)([^;]+);", _TABLE) for code in codes.split()}
