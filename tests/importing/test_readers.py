"""Files as people, spreadsheets and other programs write them."""

import json

import pytest

from everken.domain.errors import InvalidRequest

MARCH_15 = 1_710_460_800_000
HOUR = 3_600_000
TABLE = 'content,user,date\n"I sail, often",ana,2024-03-15\nZoë rows,bo,\n'
ITEMS = [
    {"content": "I sail, often", "observed_at": MARCH_15, "user": "ana"},
    {"content": "Zoë rows", "user": "bo"},
]
OBJECTS = [
    {"content": "I sail, often", "user": "ana", "date": "2024-03-15"},
    {"content": "Zoë rows", "user": "bo"},
]
FIRST, SECOND = map(json.dumps, OBJECTS)


def texts(items):
    return [item if isinstance(item, int) else item["content"] for item in items]


@pytest.mark.parametrize(
    "table",
    [
        TABLE,
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.replace("\n", "\r").rstrip(),
        "sep=;\ncontent;user;date\nI sail, often;ana;15.03.2024\nZoë rows;bo;\n;;\n",
        "Date\tUser ID\tMEMORY \n3/15/24\tana\tI sail, often\n\tbo\tZoë rows\n",
        'content, user, date\n"I sail, often", "ana" , 15 Mar 2024\n\n  \nZoë rows, bo, n/a\n',
        "Notes\n\n" + TABLE,
        "Content,,\nExported by,Kim,\n,,\n" + TABLE + "Total,,2\n",
        f"```csv\n{TABLE}content,user,date\n```\n",
        TABLE.replace("\n", ",\n"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, table):
    assert read("notes.CSV", table) == ITEMS


def test_a_table_saved_as_text_is_still_a_table(read):
    assert read("notes.txt", TABLE.encode("utf-16"), encoding="utf-16") == ITEMS


def test_known_columns_are_fields_and_the_others_are_metadata(read):
    table = (
        'text;tags;pinned;confidence;Kind;topic;metadata\nI sail;sea, sport;YES;0,9;Skill;boats;{"a": 1}\n'
    )
    assert read("a.csv", table) == [
        {
            "content": "I sail",
            "domains": ["sea", "sport"],
            "tier": "L0",
            "confidence": 0.9,
            "kind": "skill",
            "metadata": {"topic": "boats", "a": 1},
        }
    ]


def test_a_column_that_only_shares_a_name_with_a_field_is_metadata(read):
    items = read("a.csv", "content,type\nI sail,hobby\nI row,sport\n")
    assert [item["metadata"] for item in items] == [{"type": "hobby"}, {"type": "sport"}]
    assert texts(read("a.csv", "content,tier\nI sail,\nI row,L9\n")) == ["I sail", 3]


def test_a_lone_column_keeps_its_commas_and_any_column_can_be_named(read):
    assert texts(read("a.csv", "content\nI sail, often; I row\n")) == ["I sail, often; I row"]
    assert texts(read("a.csv", "Said,note\nI sail,x\n", column="said")) == ["I sail"]


def test_a_bad_row_is_known_by_its_line_and_spoils_no_other(read):
    table = 'content,date\n"two\nlines",\n,2024-03-15\n"never closed,\nfine,\nlate,someday\na,b,c\n"last",\n'
    assert texts(read("a.csv", table)) == ["two\nlines", 4, 5, "fine", 7, 8, "last"]


@pytest.mark.parametrize(
    ("spelled", "hours"),
    [
        *((day, 0) for day in ("2024/03/15", "15/03/2024", "3/15/2024", "15-Mar-24", "March 15th, 2024")),
        *((day, 0) for day in ("20240315", "45366", "1710460800", "1710460800000", "1.7104608E+12")),
        ("2024-03-15 06:00", 6),
        ("45366.25", 6),
        ("3/15/24 6:00 PM", 18),
        ("2024-03-15T06:00:00-0700", 13),
        ("2024-03-15 06:00:00 PDT", 13),
        ("Fri, 15 Mar 2024 06:00:00 GMT", 6),
        ("Fri Mar 15 2024 06:00:00 GMT+0100 (Central European Standard Time)", 5),
    ],
)
def test_a_time_is_read_in_any_usual_spelling(read, spelled, hours):
    assert read("a.csv", f'content,date\nx,"{spelled}"\n')[0]["observed_at"] == MARCH_15 + hours * HOUR


@pytest.mark.parametrize("spelled", ["15 March", "10:30", "31/02/2024", "7", "2024-03-15 06:00 IST"])
def test_a_time_that_would_be_a_guess_is_a_bad_row(read, spelled):
    assert read("a.csv", f"content,date\nx,{spelled}\n") == [2]


def test_a_time_with_no_zone_is_in_the_one_given(read):
    (item,) = read("a.csv", "content,date\nx,2024-03-15 09:00\n", timezone="Asia/Tokyo")
    assert item["observed_at"] == MARCH_15


def test_the_order_of_day_and_month_comes_from_the_whole_file_or_from_the_user(read):
    table, march_4 = "content,date\nx,03/04/2024\n", MARCH_15 - 11 * 24 * HOUR
    assert read("a.csv", table + "y,03/15/2024\n")[0]["observed_at"] == march_4
    assert read("a.csv", table, dates="mdy")[0]["observed_at"] == march_4
    with pytest.raises(InvalidRequest, match=r"'03/04/2024' on line 2 .* --dates"):
        read("a.csv", table)


@pytest.mark.parametrize(
    "document",
    [
        f"{FIRST}\n{SECOND}\n",
        f"\ufeff// saved by hand\r\n{FIRST},\r\n\r\n{SECOND}",
        json.dumps(OBJECTS),
        f"```json\n[\n{FIRST},\n{SECOND},\n]\n```\n",
        json.dumps({"count": 2, "results": OBJECTS, "relations": [{"source": "a"}]}, indent=2),
        json.dumps({"data": {"memories": OBJECTS}}) + "\n",
        f'{{"results": [{FIRST},\n{SECOND}]}}',
        "\n".join(json.dumps(each, indent=2) for each in OBJECTS),
        "\n".join(json.dumps([each]) for each in OBJECTS),
        "\n".join(json.dumps({"results": [each]}) for each in OBJECTS),
        json.dumps({"ana": OBJECTS[:1], "bo": {"results": OBJECTS[1:]}}),
        json.dumps({"message": "ok", "results": OBJECTS}),
        json.dumps({"message": "ok", "results": OBJECTS}) + "\n",
        json.dumps([each | {"embedding": [0.125] * 2000} for each in OBJECTS]),
        json.dumps([{"memories": OBJECTS[:1]}, {"memories": ["Zoë rows"], "user_id": "bo"}]),
        json.dumps({"memories": [OBJECTS[0], "Zoë rows"], "user_id": "bo"}, indent=1),
    ],
)
@pytest.mark.parametrize("chunk", [1, 1000])
def test_json_reads_the_same_in_any_usual_shape(read, monkeypatch, document, chunk):
    monkeypatch.setattr("everken.cli.importing.scanner._CHUNK", chunk)
    assert read("a.json", document) == ITEMS


def test_lists_under_names_that_may_be_users_are_not_merged_unasked(read):
    document = json.dumps({"ana": ["I sail"], "bo": ["I row"]})
    assert read("a.json", document) == [1, 1]
    assert texts(read("a.json", document, user="kim")) == ["I sail", "I row"]


def test_a_row_that_holds_our_names_is_not_taken_for_the_header(read):
    assert texts(read("a.csv", "text\nI sail\nNote, call Bo\n")) == ["I sail", "Note, call Bo"]
    assert texts(read("a.csv", "text,a,b\nI sail,note,user\n")) == ["I sail"]


def test_a_bad_json_row_is_known_by_its_line(read):
    assert texts(read("a.jsonl", f'{{"content": \n{FIRST}\n7\n{{"user": "a"}}\n')) == [
        1,
        "I sail, often",
        3,
        4,
    ]
    assert texts(read("a.json", f'[\n{FIRST},\n\n{{"content": [1]}},\n"x"]')) == ["I sail, often", 4, "x"]


def test_a_mem0_export_keeps_its_users_times_labels_and_metadata(read):
    memory = {
        "id": "3c90c3cc-0d44-4b50-8888-8dd25736052a",
        "memory": "Likes tea",
        "hash": "9f",
        "user_id": "ana",
        "agent_id": None,
        "run_id": "r1",
        "categories": ["food"],
        "metadata": {"cups": 2},
        "created_at": "2024-03-14T17:00:00-07:00",
        "updated_at": "2024-03-14T17:00:00-07:00",
        "expiration_date": None,
    }
    assert read("mem0.json", json.dumps({"results": [memory]})) == [
        {
            "content": "Likes tea",
            "user": "ana",
            "session_id": "r1",
            "domains": ["food"],
            "metadata": {"cups": 2},
            "observed_at": MARCH_15,
        }
    ]


def test_a_conversation_gives_the_branch_that_was_kept_and_the_users_own_facts(read):
    def node(parent, role, *parts, **more):
        content = {"content_type": "multimodal_text", "parts": parts}
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}

    mapping = {
        "root": {"parent": None, "message": None},
        "rules": node("root", "system", "Be brief."),
        "edited": node("rules", "user", "I live in Porto."),
        "asked": node("rules", "user", {"asset_pointer": "file-1"}, "I live in Oslo. What should I see?"),
        "saved": node("asked", "assistant", "Likes museums", recipient="bio"),
        "tool": node("saved", "tool", "Model set context updated."),
        "answer": node("tool", "assistant", "I live for fjords.", create_time=1710464400.0),
    }
    about = {"id": "c1", "title": "Trip", "create_time": 1710460800.0, "current_node": "answer"}
    items = read("conversations.json", json.dumps([about | {"mapping": mapping}]))
    assert [(it["content"].rstrip("."), it.get("speaker"), it["observed_at"]) for it in items] == [
        ("I live in Oslo. What should I see?", "user", MARCH_15),
        ("I live in Oslo", None, MARCH_15),
        ("Likes museums", None, MARCH_15),
        ("I live for fjords", "assistant", MARCH_15 + HOUR),
    ]
    assert {(it["session_id"], it["metadata"]["title"]) for it in items} == {("c1", "Trip")}


def test_markdown_gives_items_paragraphs_and_rows_under_their_headings(read):
    page = (
        "---\ntitle: Me\n---\n# Home\n\nI live in Lisbon.\nIt is hilly.\n\n## Food ##\n"
        "- I like tea\n  - green above all\n1. I bake\n\n---\nWork\n====\n"
        "Deploy with:\n\n```\n# not a heading\n```\n"
        "| Host | Port |\n|---|---|\n| s1 | 80 |\n\n> I am on call\n"
    )
    assert [(it["metadata"]["heading"], it["content"]) for it in read("a.md", page)] == [
        ("Home", "I live in Lisbon. It is hilly."),
        ("Home > Food", "I like tea\n  - green above all"),
        ("Home > Food", "I bake"),
        ("Work", "Deploy with:\n```\n# not a heading\n```"),
        ("Work", "Host: s1; Port: 80"),
        ("Work", "I am on call"),
    ]


def test_markdown_loses_no_note_to_a_rule_a_quotation_or_a_reference(read):
    page = "likes tea\nlikes jam\n---\n\n[gate]: 4711\n\n2019. Moved here\n\n"
    page += "<!-- a\nb -->\n\n> - I row\n> - I sail\n"
    notes = ["likes tea", "likes jam", "[gate]: 4711", "2019. Moved here", "I row", "I sail"]
    assert texts(read("a.md", page)) == notes


@pytest.mark.parametrize(
    ("page", "notes"),
    [
        (
            "| Use | For |\n|-|-|\n| ls | wc | counting |\n| cd | moving |",
            ["ls | wc | counting", "Use: cd; For: moving"],
        ),
        ("<!-- a --> I keep bees <!-- b -->", ["<!-- a --> I keep bees <!-- b -->"]),
        (
            "- eggs and\nflour\nI live in Oslo.\nMy dog is Rex.",
            ["eggs and\nflour", "I live in Oslo.", "My dog is Rex."],
        ),
    ],
)
def test_loosely_typed_markdown_loses_and_joins_nothing(read, page, notes):
    assert texts(read("a.md", page)) == notes


def test_a_deep_list_does_not_swallow_what_follows(read):
    page = "".join(f"{'  ' * depth}- level {depth}\n" for depth in range(14)) + "\nI sail.\n"
    assert texts(read("a.md", page))[1:] == ["I sail."]


def test_notes_are_not_asked_for_a_column_of_users(read, capsys):
    read("a.md", "# Home\nI sail.")
    assert not capsys.readouterr().err


def test_an_unknown_encoding_is_refused(read):
    with pytest.raises(InvalidRequest, match="'klingon' is no --encoding"):
        read("a.csv", TABLE, encoding="klingon")


def test_text_gives_a_memory_for_each_line_unless_the_lines_were_wrapped(read):
    notes = "I sail.\r\nI row.\r\n\r\nlikes tea\r\nlikes jam\r\n\r\n"
    notes += "The staging host moved to\r\nthe new rack.\r\n• I bake"
    assert texts(read("a.txt", notes)) == [
        *("I sail.", "I row.", "likes tea", "likes jam"),
        *("The staging host moved to the new rack.", "I bake"),
    ]


@pytest.mark.parametrize("name", ["a.txt", "a.md"])
def test_a_long_run_of_lines_is_a_list(read, name):
    lines = [f"Locker {number} is free." for number in range(200)]
    assert texts(read(name, "\n".join(lines))) == lines


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.csv", "name,age\nAna,3\n", "--column"),
        ("a.csv", TABLE.encode("cp1252"), "--encoding"),
        ("a.csv", "", "empty"),
        ("a.txt", "\n", "empty"),
        ("a.csv", "content,user\n", "only headings"),
        ("a.csv", "content,a\n" + 'x",y,"z\n' * 200, "leave a quote open"),
        ("a.json", f'[\n{FIRST},\n{{"content": "cut', "line 3"),
        ("a.json", "[" * 100_000, "too deep"),
        ("a.xlsx", "PK", "Save it as CSV"),
        ("a.html", "<p>I sail</p>", "--format"),
    ],
    ids=range(10),
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(read, name, data, cause):
    with pytest.raises(InvalidRequest, match=cause):
        read(name, data)
