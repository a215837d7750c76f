"""What training scripts use around the model: settings, files, data and trainers."""
