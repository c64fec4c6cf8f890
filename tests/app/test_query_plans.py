import re

from django.db import connection

from corpus.models import Build

WALKS = re.compile("SEARCH corpus_segment USING INDEX corpus_segment_(edit_id|reason)")


def test_no_job_of_a_build_walks_an_index_that_most_segments_share(archive, start, work):
    """SQLite plans without statistics, so a small home shows what a large one would do."""
    for number in range(12):
        archive.session(f"talk{number}")
    plans = []

    def explain(execute, sql, parameters, many, context):
        if sql.startswith("SELECT") and '"corpus_segment"' in sql:
            with connection.cursor() as cursor:
                cursor.execute(f"{connection.ops.explain_query_prefix()} {sql}", parameters)
                plans.extend(row[-1] for row in cursor.fetchall())
        return execute(sql, parameters, many, context)

    build = start()
    with connection.execute_wrapper(explain):
        work()

    assert Build.objects.get(pk=build.pk).state == Build.State.RELEASED
    assert [one for one in plans if "corpus_segment" in one]
    assert list(filter(WALKS.match, plans)) == []
