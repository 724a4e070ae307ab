"""One code for a language, however a record names it."""

# ISO 639-1, then MARC's code, then ISO 639-2/T where it differs and names in English and German.
_LANGUAGES = """
    af afr afrikaans; ar ara arabic arabisch; bg bul bulgarian bulgarisch; bn ben bengali; bs bos bosnian
    ca cat catalan katalanisch; cs cze ces czech tschechisch; cy wel cym welsh; da dan danish dänisch
    de ger deu german deutsch; el gre ell greek griechisch; en eng english englisch; eo epo esperanto
    es spa spanish spanisch español; et est estonian estnisch; eu baq eus basque; fa per fas persian persisch
    fi fin finnish finnisch; fr fre fra french französisch français; ga gle irish; gl glg galician
    he heb hebrew hebräisch; hi hin hindi; hr hrv scr croatian kroatisch; hu hun hungarian ungarisch
    hy arm hye armenian; id ind indonesian; is ice isl icelandic; it ita italian italienisch italiano
    ja jpn japanese japanisch; ka geo kat georgian; ko kor korean koreanisch; la lat latin latein lateinisch
    lt lit lithuanian litauisch; lv lav latvian lettisch; mk mac mkd macedonian; ms may msa malay
    mt mlt maltese; nl dut nld dutch niederländisch nederlands; no nor norwegian norwegisch
    pl pol polish polnisch; pt por portuguese portugiesisch português; ro rum ron romanian rumänisch
    ru rus russian russisch; sk slo slk slovak slowakisch; sl slv slovenian slowenisch; sq alb sqi albanian
    sr srp scc serbian serbisch; sv swe swedish schwedisch; sw swa swahili; th tha thai; ur urd urdu
    tr tur turkish türkisch; uk ukr ukrainian ukrainisch; vi vie vietnamese; zh chi zho chinese chinesisch
"""
_ROWS = [row.split() for row in _LANGUAGES.strip().replace("\n", ";").split(";")]
_CODES = {name: row[0] for row in _ROWS for name in row}
_MARC = {row[0]: row[1] for row in _ROWS}


def language_code(language: str) -> str:
    """`ro` for `rum`, `Romanian` and `ro-RO`; of several, the first. An unknown name is never cut short."""
    name = language.casefold()
    for mark in "-_|;,(":
        name = name.partition(mark)[0].strip()
    return _CODES.get(name, name)


def marc_language(language: str) -> str:
    """The three letters that MARC has for it, or none."""
    code = language_code(language)
    return _MARC.get(code, code if len(code) == 3 else "")
