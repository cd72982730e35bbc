"""A tabletop game at a hall's table."""

from tests.tabletop.games import scene


def test_a_seat_takes_back_a_choice_and_the_table_declines_for_another(host, sit, tmp_path):
    def act(table, me, left, right):
        me.choose("bid", [1, 2])
        me.choose("call", ["high", "low"])
        left.choose("block", [], optional=True)

    ana, ben, _ = sit(host(scene(act)).links[0])
    ana.until(lambda page: page.moves).click("move", "bid 1")
    ben.at_step(1)
    assert ben.click("coach", "take back")["error"] and not ben.status["offer"]
    assert not ana.click("coach", ana.status["offer"]["name"])["error"]
    assert ana.moves == ["bid 1", "bid 2"]
    assert "bid 1" not in next(tmp_path.glob("table-*")).read_text()
    ana.click("move", "bid 2")
    ana.click("move", "call low")
    assert ana.at_step(3).until(lambda page: page.moves).moves == ["say done"]
