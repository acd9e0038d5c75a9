"""Teams' side of a campaign before release: the download, runs and receipts."""
