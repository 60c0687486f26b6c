from spacy_polysynset.training.analogy import missing_forms


def test_a_form_that_other_paradigms_have_is_added_where_it_is_a_word():
    stems = [f"{start}ort" for start in "bcdfghjklmnqrs"]
    paradigms = {f"{stem}er": {f"{stem}er", f"{stem}e", f"{stem}ons"} for stem in stems}
    paradigms |= {"porter": {"porter", "portons"}, "tarter": {"tarter"}, "sortir": {"sortir"}}
    found = missing_forms(paradigms, list(paradigms), {"porte", "sorte", "portable"})
    assert list(found) == [("porte", "porter")]
