"""What all features are made of: settings, study, model, page, blocks and controls."""
