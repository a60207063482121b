"""The widgets that screens and scenes are made of: buttons, fields, dialogs, chat and toasts."""
