"""The Python interface, `explore`, and the checks of settings that the commands share."""
