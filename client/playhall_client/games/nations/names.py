"""The nations' names in the window's language. Most come from Unicode's CLDR."""

from functools import cache, lru_cache

from playhall.games.nations import pool
from playhall.i18n import Language
from playhall.text import fold
from playhall_client.look import country, pgettext

ISO_CODES = {
    "AFG": "AF", "AIA": "AI", "ALB": "AL", "ALG": "DZ", "AND": "AD", "ANG": "AO", "ARG": "AR",
    "ARM": "AM", "ARU": "AW", "ASA": "AS", "ATG": "AG", "AUS": "AU", "AUT": "AT", "AZE": "AZ",
    "BAH": "BS", "BAN": "BD", "BDI": "BI", "BEL": "BE", "BEN": "BJ", "BER": "BM", "BFA": "BF",
    "BHR": "BH", "BHU": "BT", "BIH": "BA", "BLR": "BY", "BLZ": "BZ", "BOL": "BO", "BOT": "BW",
    "BRA": "BR", "BRB": "BB", "BRU": "BN", "BUL": "BG", "CAM": "KH", "CAN": "CA", "CAY": "KY",
    "CHA": "TD", "CHI": "CL", "CHN": "CN", "CMR": "CM", "COK": "CK", "COL": "CO", "COM": "KM",
    "CRC": "CR", "CRO": "HR", "CTA": "CF", "CUB": "CU", "CUW": "CW", "CYP": "CY", "CZE": "CZ",
    "DEN": "DK", "DJI": "DJ", "DMA": "DM", "DOM": "DO", "ECU": "EC", "EGY": "EG", "EQG": "GQ",
    "ERI": "ER", "ESP": "ES", "EST": "EE", "ETH": "ET", "FIJ": "FJ", "FIN": "FI", "FRA": "FR",
    "FRO": "FO", "GAB": "GA", "GAM": "GM", "GEO": "GE", "GER": "DE", "GHA": "GH", "GIB": "GI",
    "GNB": "GW", "GRE": "GR", "GRN": "GD", "GUA": "GT", "GUI": "GN", "GUM": "GU", "GUY": "GY",
    "HAI": "HT", "HON": "HN", "HUN": "HU", "IDN": "ID", "IND": "IN", "IRL": "IE", "IRN": "IR",
    "IRQ": "IQ", "ISL": "IS", "ISR": "IL", "ITA": "IT", "JAM": "JM", "JOR": "JO", "JPN": "JP",
    "KAZ": "KZ", "KEN": "KE", "KGZ": "KG", "KOR": "KR", "KOS": "XK", "KSA": "SA", "KUW": "KW",
    "LAO": "LA", "LBN": "LB", "LBR": "LR", "LBY": "LY", "LCA": "LC", "LES": "LS", "LIE": "LI",
    "LTU": "LT", "LUX": "LU", "LVA": "LV", "MAD": "MG", "MAR": "MA", "MAS": "MY", "MDA": "MD",
    "MDV": "MV", "MEX": "MX", "MKD": "MK", "MLI": "ML", "MLT": "MT", "MNE": "ME", "MNG": "MN",
    "MOZ": "MZ", "MRI": "MU", "MSR": "MS", "MTN": "MR", "MWI": "MW", "NAM": "NA", "NCA": "NI",
    "NCL": "NC", "NED": "NL", "NEP": "NP", "NGA": "NG", "NIG": "NE", "NOR": "NO", "NZL": "NZ",
    "OMA": "OM", "PAK": "PK", "PAN": "PA", "PAR": "PY", "PER": "PE", "PHI": "PH", "PNG": "PG",
    "POL": "PL", "POR": "PT", "PRK": "KP", "PUR": "PR", "QAT": "QA", "ROU": "RO", "RSA": "ZA",
    "RUS": "RU", "RWA": "RW", "SAM": "WS", "SDN": "SD", "SEN": "SN", "SEY": "SC", "SGP": "SG",
    "SKN": "KN", "SLE": "SL", "SLV": "SV", "SMR": "SM", "SOL": "SB", "SOM": "SO", "SRB": "RS",
    "SRI": "LK", "SSD": "SS", "STP": "ST", "SUI": "CH", "SUR": "SR", "SVK": "SK", "SVN": "SI",
    "SWE": "SE", "SWZ": "SZ", "SYR": "SY", "TAN": "TZ", "TCA": "TC", "TGA": "TO", "THA": "TH",
    "TJK": "TJ", "TKM": "TM", "TLS": "TL", "TOG": "TG", "TRI": "TT", "TUN": "TN", "TUR": "TR",
    "UAE": "AE", "UGA": "UG", "UKR": "UA", "URU": "UY", "UZB": "UZ", "VAN": "VU", "VEN": "VE",
    "VGB": "VG", "VIE": "VN", "VIN": "VC", "VIR": "VI", "YEM": "YE", "ZAM": "ZM", "ZIM": "ZW",
}  # fmt: skip
"""For each FIFA code, the ISO 3166 code under which CLDR has the nation's name."""

CATALOGUE_NAMES = (
    # CLDR has no territory for these.
    pgettext("nation", "England"),
    pgettext("nation", "Northern Ireland"),
    pgettext("nation", "Scotland"),
    pgettext("nation", "Wales"),
    # Football may call these otherwise than CLDR does.
    pgettext("nation", "Cabo Verde"),
    pgettext("nation", "Chinese Taipei"),
    pgettext("nation", "Côte d'Ivoire"),
    pgettext("nation", "Tahiti"),
    # CLDR's names for these are too formal for a scoreboard, as "Hong Kong SAR China" is.
    pgettext("nation", "Congo"),
    pgettext("nation", "Congo DR"),
    pgettext("nation", "Hong Kong, China"),
    pgettext("nation", "Macau"),
    pgettext("nation", "Myanmar"),
    pgettext("nation", "Palestine"),
    pgettext("nation", "USA"),
)


def nation_name(name: str) -> str:
    """Return a nation's English name, marked for translation. Any other name stays as it is."""
    return _marked_names().get(name, name)


@lru_cache(2)
def sorted_names(language: Language) -> dict[str, str]:
    """Return each nation's marked name by its English, in the order of the translated names."""
    names = _marked_names().items()
    return dict(sorted(names, key=lambda each: fold(language.translate(each[1]))))


@cache
def _marked_names() -> dict[str, str]:
    names: dict[str, str] = {str(name): name for name in CATALOGUE_NAMES}
    for nation in pool.nations():
        if nation.code in ISO_CODES:
            names[nation.name] = country(nation.name, ISO_CODES[nation.code])
    return names
