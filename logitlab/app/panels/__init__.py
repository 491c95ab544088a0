"""The panels beside and above a view: data, model, offers, scoring, Share and Export."""
