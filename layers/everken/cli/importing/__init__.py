"""Reading the files that people bring, and sending what they hold. All but Markdown are streamed."""
