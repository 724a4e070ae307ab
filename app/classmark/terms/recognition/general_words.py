"""Words of general and academic English: the stop list of term recognition."""


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


FUNCTION_WORDS = _words(
    """a an the this that these those it its we our they their he she of in on at by to for from with
    without into as and or but nor not no if than then so is are was were be been am do does did has have
    had can may might will would could should which who what when where all any each both"""
)

# Few terms contain these: they compare, judge or count.
MODIFIERS = _words(
    """able abstract additional apparent appropriate available certain clear common comparable consistent
    critical crucial current decreased detectable different distinct due elevated enhanced essential few
    first following functional further general given great greater high higher identical important
    increased individual initial known large least less likely low lower many marked more most much
    multiple necessary new novel numerous other own particular possible potent potential present previous
    putative rapid recent reduced related relevant respective responsible same second several significant
    similar single strong subsequent such sufficient unique unknown useful various %"""
)

# None of these is a term, and few terms end in one: they are the vocabulary of any report.
NOUNS = _words(
    """ability absence addition aim amount approach aspect author background basis capacity case change
    characteristic combination comparison component conclusion condition consequence context contrast
    contribution course data day decrease degree difference effect evidence event example experiment
    extent fact feature finding form h hour hypothesis importance increase influence information insight
    investigation involvement kind lack level loss majority manner mean member method min minute month
    number objective observation order paper part pattern percent period portion possibility presence
    problem property purpose range reason reduction relationship report requirement result review role
    series set significance stage step study time type understanding use value variety way week word work
    year results methods conclusions objectives microm nm mm mg ml gy correlation incubation"""
)

# These end many a term, but are too vague to be one alone.
HEADS = _words(
    """adult age child man woman patient participant people population individual survival mortality incidence
    prevalence trial therapy diagnosis symptom score care management cohort dosage safety efficacy
    action activation activity affinity agent analysis assay assessment association binding bp cell
    complex concentration control culture detection development disease dose element evaluation exposure
    expression factor family formation frequency function gene group hr identification implication
    induction inhibition interaction kb kda line measurement mechanism model molecule outcome pathway
    position process product production protein rate ratio region regulation response risk sample sequence
    signal site size source stimulation structure subject subunit system target test treatment
    clone construct domain drug fusion growth mutant progression recruitment specificity stimulus
    suppression administration animal application area baseline benefit category class complication
    composition compound criterion design difficulty duration field follow-up fragment human impact
    improvement index interval intervention layer material medium mixture need onset operation parameter
    performance phase point practice preparation procedure program programme quality research solution
    species specimen state status strategy technique term unit variable variation"""
)
