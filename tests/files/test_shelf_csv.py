import pytest

import elicitation_core as ec
from shelf_workshop.files.shelf_panels import parse_panel, write_panel, write_trial
from shelf_workshop.workshop.questions.datasets import Dataset
from shelf_workshop.workshop.questions.scales import PROPORTION, Scale
from tests.figures import DATASETS

QUARTILES = '"","Élan O\'Fir","B, jr"\n"L",4,6\n"Q1",11,13.5\n"M",14,17\n"Q3",18,21\n"U",30,33\n'
LAYOUTS = {
    "quartiles": QUARTILES,
    "tertiles": QUARTILES.replace("Q1", "T1").replace("Q3", "T3"),
    "quantiles": '"","A","B"\n"L",0,5\n"0.05",20,25\n"0.5",30,33\n"0.95",45,40\n"U",100,80\n',
    "roulette": '"","(0-20]","(20-40]","(40-60]","(60-80]"\n"A",1,4,8,5\n"B",0,3,7,8\n',
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_written_back_byte_for_byte(layout):
    content = LAYOUTS[layout].encode()
    panel = parse_panel(content)
    assert panel.method.format == layout
    assert write_panel(panel.statements, panel.method, Scale.of("real"), layout) == content
    shares = panel.from_percent()
    assert write_panel(shares.statements, shares.method, PROPORTION, layout) == content


def test_a_script_gets_judgements_by_name(tmp_path):
    path = tmp_path / "panel.csv"
    path.write_text(LAYOUTS["tertiles"], encoding="utf-8")
    assert ec.read_shelf_csv(path)["B, jr"] == ec.Judgement(
        [13.5, 17, 21], [1 / 3, 0.5, 2 / 3], 6, 33
    )
    path.write_text('"","(-10--5]","(-5-0]","(0-5e+00]"\n"A",1,2,1\n')
    assert ec.read_shelf_csv(path) == {"A": ec.Judgement([-5, 0, 5], [0.25, 0.75, 1], -10, 5)}


@pytest.mark.parametrize(
    "content",
    [
        "Round 1\n\n" + QUARTILES.replace("\n", "\r\n"),
        QUARTILES.replace('""', "X").encode("cp1252"),
        'Élan O\'Fir,Remarks,"B, jr",\n4,ok,6,L\n11,,13.5,Q1\n14,,17,M\n18,,21,Q3\n30,,33,U\n',
        ";Élan O'Fir;B, jr;\nL;4;6;\nq1;11;13,5;\nM;14;17;\nQ3;18;21;\nU;30;33;\n;;;\n",
    ],
)
def test_a_file_that_has_been_through_a_spreadsheet_reads_the_same(content):
    content = content if isinstance(content, bytes) else content.encode()
    assert parse_panel(content) == parse_panel(QUARTILES.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (QUARTILES.replace("13.5", "19"), "line 4 has “17”.*larger than the one above"),
        (QUARTILES.replace("33", "Inf"), "finite plausible limit"),
        (QUARTILES.replace("13.5", "NA"), "line 3 has “NA”"),
        (QUARTILES.replace("B, jr", "Élan O'Fir"), "appears twice"),
        ("time,event,treatment\n1,1,a\n2,0,a\n", "not a SHELF layout"),
        (LAYOUTS["roulette"].replace("(40-60]", "(45-60]"), "start where the one before"),
        (LAYOUTS["roulette"] + "Total,1,7,15,13\n", "“Total” is not an expert"),
        (LAYOUTS["roulette"].replace(",7,", ",7.5,"), "whole numbers"),
    ],
)
def test_a_damaged_file_is_refused_with_its_cause(content, cause):
    with pytest.raises(ec.InputError, match=cause):
        parse_panel(content.encode())


def test_one_experts_roulette_download_is_kept_as_the_probabilities_that_it_holds():
    panel = parse_panel(b'"bins","probs"\n"(0, 10]",0.25\n"(10, 20]",0.5\n"(20, 30]",0.25\n')
    (statement,) = panel.from_percent().statements.values()
    assert (panel.method.format, statement.amounts) == ("intervals", (0.25, 0.5, 0.25))
    assert statement.edges == (0, 0.1, 0.2, 0.3)


def test_a_name_is_never_a_formula_and_comes_back_intact():
    panel = parse_panel(QUARTILES.replace("B, jr", "=1+1").encode())
    content = write_panel(panel.statements, panel.method, Scale.of("real"), "quartiles")
    assert b'"=' not in content
    assert list(parse_panel(content).statements)[1] == "=1+1"


@pytest.mark.parametrize("name", DATASETS)
def test_trial_data_go_back_out_in_the_survival_apps_layout(name, tmp_path):
    dataset = Dataset.of(ec.read_survival(DATASETS[name]))
    (tmp_path / "out.csv").write_bytes(write_trial(dataset))
    assert Dataset.of(ec.read_survival(tmp_path / "out.csv")) == dataset
