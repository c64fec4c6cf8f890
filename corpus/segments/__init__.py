"""The one service through which segments change, so that totals and blocks always match them."""
