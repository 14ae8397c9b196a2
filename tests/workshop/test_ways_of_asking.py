"""What must hold for every way of asking, including any that is added."""

import pytest

from shelf_workshop.charts.lessons import picture
from shelf_workshop.workshop.questions import asking
from shelf_workshop.workshop.questions.scales import PROPORTION
from tests.meeting import ANSWERS, METHODS

every_way = pytest.mark.parametrize("name", asking.METHODS)


@every_way
def test_a_blank_form_lists_the_fields_that_are_read_in_the_order_asked(name):
    method = METHODS[name]
    fields = method.fields({}, PROPORTION)
    assert [field.name for field in fields] == list(method.read({}, PROPORTION).labels)
    assert not any("{" in field.guidance for field in fields)


@every_way
def test_a_statement_is_read_back_from_its_own_fields(name):
    method = METHODS[name]
    statement = method.read(ANSWERS[name](1), PROPORTION).require()
    assert statement.format == name
    assert method.read(statement.typed(PROPORTION), PROPORTION).statement == statement
    assert len(statement.cells(PROPORTION)) == len(method.header)


@every_way
def test_the_lesson_has_a_picture_for_each_setting(name):
    settings = METHODS[name].way.lesson.settings
    assert len({picture(name, i).summary for i in range(len(settings))}) > 1


@pytest.mark.parametrize("name", ["quartiles", "tertiles", "quantiles", "intervals", "roulette"])
def test_no_new_default_changes_what_an_approval_hashes(name):
    method = METHODS[name]
    for model in (method, method.read(ANSWERS[name](1), PROPORTION).require()):
        assert model.model_dump(exclude_defaults=True) == model.model_dump()
