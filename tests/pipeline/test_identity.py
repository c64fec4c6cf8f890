from hypothesis import given
from hypothesis import strategies as st

from corpus.pipeline.identity import File, keys_of_files

archives = st.dictionaries(st.sampled_from("abcdef"), st.sampled_from("uvwxyz"))


def keys(files, seen=None):
    return dict(
        zip(
            files, keys_of_files([[File(*file)] for file in files.items()], seen or {}), strict=True
        )
    )


def history(files):
    return {File(path, files[path]): key for path, key in keys(files).items()}


def test_swapped_names_follow_their_content():
    first = {"a": "x", "b": "y"}

    swapped = keys({"a": "y", "b": "x"}, history(first))

    assert (swapped["a"], swapped["b"]) == (keys(first)["b"], keys(first)["a"])


def test_an_edited_file_keeps_its_key_and_a_copy_gets_another():
    first = {"b": "x"}

    assert keys({"b": "y"}, history(first)) == keys(first)
    assert keys({"a": "x", "b": "x"}, history(first))["b"] == keys(first)["b"]


@given(archives, archives)
def test_keys_are_distinct_and_unchanged_files_keep_theirs(before, after):
    old, new = keys(before), keys(after, history(before))

    assert len(set(new.values())) == len(after)
    assert all(new[path] == old[path] for path, _ in before.items() & after.items())
