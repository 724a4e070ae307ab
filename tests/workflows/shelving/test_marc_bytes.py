"""Write-back leaves every other byte of a record alone."""

import io
from dataclasses import replace

import pymarc

from classmark.domain.scheme import Scheme
from classmark.formats.marc import binary
from classmark.formats.marc.write_back import Method, Provenance, WriteBack
from format_samples import entries, items, marc, marc_record, saved

NLM = Scheme("nlm", notation="nlm")


def in_marc8():
    raw = marc(marc_record("1", "XArzte")).replace(b"XA", b"\xe8A")
    return raw[:9] + b" " + raw[10:]


def test_write_back_adds_two_linked_fields_and_leaves_every_byte_of_marc8():
    raw = marc(marc_record("1", "XArzte", "650 #2 $81\\p$aGout", "999 ## $ax")).replace(b"XA", b"\xe8A")
    record = binary.parse(raw[:9] + b" " + raw[10:])
    before = replace(record)
    provenance = Provenance(Method.REVIEWED, 0.861, "2027-01-02T10:00:00+01:00", "DE-38M")
    WriteBack(NLM).apply(record, ("WG 370",), "WG370 B493 2020", provenance)
    assert [str(field) for field in record.fields if field not in before.fields] == [
        "060 #4 $8 2\\p $a WG 370 $b B493 2020",
        "883 1# $8 2\\p $a Classmark: nlm $c 0.86 $d 20270102 $q DE-38M",
    ]
    again = binary.parse(binary.write(record))
    assert [field.tag for field in again.fields] == ["001", "060", "245", "650", "883", "999"]
    assert [field for field in again.fields if field.tag not in ("060", "883")] == before.fields
    assert again.leader[5:12] == before.leader[5:12]


def test_a_marc8_record_that_gains_a_foreign_letter_becomes_unicode_throughout():
    record = binary.parse(in_marc8())
    WriteBack(Scheme("local")).apply(record, ("Übel",), "", Provenance())
    [again] = pymarc.MARCReader(io.BytesIO(binary.write(record)))
    assert (again["245"]["a"], again["084"]["a"], again["084"]["2"]) == ("Ärzte", "Übel", "local")


def test_our_own_fields_come_back_as_the_class_and_never_as_features(tmp_path):
    record = binary.parse(marc(marc_record("1", "A", "060 00 $aWG 210")))
    WriteBack(NLM).apply(record, ("WG 100",), "", Provenance())
    WriteBack(NLM).apply(record, ("WG 370",), "", Provenance(Method.BULK))
    assert [field.tag for field in record.fields] == ["001", "060", "060", "245", "883"]
    path = saved(tmp_path, binary.write(record))
    [entry], _ = entries(path)
    assert entry.classes == ("WG 370",) and entry.unreviewed
    assert items(path, class_field="082")[0].notations == (("nlm", "WG 210"),)
