"""Tokens for the API."""

import click

commands = click.Group()


@commands.command()
@click.argument("name")
@click.option("--user", "username", help="Whose it is.  [default: the owner, an admin]")
@click.option("--days", type=int, help="How long it lasts.  [default: until it is revoked]")
@click.option("--read-only", is_flag=True, help="It can change nothing.")
def token(name: str, username: str | None, days: int | None, read_only: bool) -> None:
    """Print a new token, called NAME, for the API."""
    from tiercel.startup import open_home

    open_home()

    from api.tokens import make_token
    from corpus.models import User
    from review.permissions import owner

    user = User.objects.filter(username=username, is_active=True).first() if username else owner()
    if not user:
        raise click.ClickException(f"There is no user named “{username}”.")
    click.echo(make_token(user, name, days, read_only))
