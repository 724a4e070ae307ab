import numpy as np

from classmark.knowledge.arrays import ArrayFolder

ARRAYS = {"weights": np.arange(6.0).reshape(2, 3), "ids": np.array(["WG 370", "Ä"]), "count": np.array(3)}


def test_a_cache_comes_back_with_its_header(tmp_path):
    cache = ArrayFolder(tmp_path / "cache")
    assert (cache.header(), cache.load()) == (None, None)
    cache.save(ARRAYS, {"stamp": "x"})
    assert cache.header() == {"stamp": "x"}
    np.testing.assert_equal(cache.load(), ARRAYS)


def test_no_damaged_byte_gives_other_arrays(tmp_path):
    cache = ArrayFolder(tmp_path)
    cache.save({"weights": ARRAYS["weights"]}, None)
    path = tmp_path / "weights.npy"
    sound = path.read_bytes()
    for place in range(len(sound)):
        for damaged in (sound[:place], sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :]):
            path.write_bytes(damaged)
            loaded = cache.load()
            assert loaded is None or np.array_equal(loaded["weights"], ARRAYS["weights"])
