import psycopg

from tiercel import databases


def test_neither_the_servers_defaults_nor_the_urls_options_undo_our_own(postgresql):
    url = postgresql.new_database()
    with psycopg.connect(url, autocommit=True) as database:
        name = database.info.dbname
        database.execute(f"ALTER DATABASE {name} SET default_transaction_isolation = serializable")

    given = databases.postgresql(f"{url}?options=-c%20search_path%3Down")

    with psycopg.connect(url, **given["OPTIONS"]) as database:
        names = ("transaction_isolation", "jit", "search_path")
        shown = [database.execute(f"SHOW {name}").fetchone()[0] for name in names]
    assert shown == ["read committed", "off", "own"]
