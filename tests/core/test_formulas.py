from pandas import DataFrame

from boardwidgets.core.files import without_formulas


def test_no_text_of_a_table_is_a_formula_and_numbers_stay_numbers():
    table = DataFrame({"=a": ["@b", "c", None], "n": [-1, 2, 3]}, index=["+d", "e", "f"])
    assert without_formulas(table).to_csv().split() == [",'=a,n", "'+d,'@b,-1", "e,c,2", "f,,3"]
    assert table.iloc[0, 0] == "@b"
