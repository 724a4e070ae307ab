"""The kinds of knowledge: what each is for, whose it is, and where it is published."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    title: str
    improves: str
    licence: str
    credit: str
    # The files that it can be installed from, in words and as patterns; no pattern for a folder.
    files: str
    patterns: str
    # Roughly, in bytes.
    download_size: int
    # "{year}" stands for the newest year that exists.
    address: str
    # Where set, the address is a folder, and the last file listed whose name matches this is taken.
    listed: str = ""
    sha256: str = ""
    # Where set, the address is a model's page on the Hugging Face hub, and these of its files are taken.
    hub_files: tuple[str, ...] = ()


SOURCES = {
    source.name: source
    for source in (
        Source(
            "nlm",
            "NLM Classification",
            "Adds NLM's own wording of each class, and the headings that group the classes.",
            "MIT",
            "U.S. National Library of Medicine and Library of Congress; compiled by TRLN",
            "lcc_callnums.json, or your own table of classes and captions",
            "*.json *.csv *.tsv *.txt *.xlsx",
            945_935,
            "https://raw.githubusercontent.com/trln/marc-to-argot/"
            "7d5f5e02c8bece6b9b4d567602ceac3e28e00b1b/lib/data/shared/lcc_callnums.json",
            sha256="377524bdb49322425c40b1f2ea9bd5dc84913e9922f966c4702d2933c0f9fd41",
        ),
        Source(
            "mesh",
            "MeSH",
            "Recognises medical subjects under all their names, and knows which are related. "
            "Gives NLM's own class for many headings, and is needed to suggest MeSH headings.",
            "NLM's terms and conditions (free of charge)",
            "Courtesy of the U.S. National Library of Medicine",
            "NLM's descriptor file, such as desc2026.gz or desc2026.xml",
            "*.xml *.gz *.zip",
            20_000_000,
            "https://nlmpubs.nlm.nih.gov/projects/mesh/MESH_FILES/xmlmesh/desc{year}.gz",
        ),
        Source(
            "encoder",
            "Text encoder",
            "Compares texts by their meaning. Helps most with bare titles, "
            "and with categories of your own that have few cases or none.",
            "Apache 2.0",
            "all-MiniLM-L6-v2 by Sentence Transformers; converted to ONNX by Xenova",
            "the model's folder, with its .onnx file and tokenizer.json",
            "",
            23_700_000,
            "https://huggingface.co/Xenova/all-MiniLM-L6-v2",
            sha256="afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
            hub_files=("onnx/model_quantized.onnx", "tokenizer.json"),
        ),
        Source(
            "wikipedia",
            "Wikipedia concepts",
            "Finds what an abstract is about and explains each concept in a sentence. "
            "Helps most while you have few cases.",
            "CC BY-SA",
            "Wikipedia's contributors; the medicine selection is Kiwix's",
            "a Kiwix ZIM file, or MediaWiki XML dumps",
            "*.zim *.xml *.bz2 *.gz *.xz",
            1_000_000_000,
            "https://download.kiwix.org/zim/wikipedia/",
            listed=r"wikipedia_en_medicine_nopic_\d{4}-\d\d[a-z]?\.zim",
        ),
    )
}
