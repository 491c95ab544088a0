"""The linear model, and the tabs that its three pages share."""
