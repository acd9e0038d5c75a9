"""What a campaign can be exported as. Every export is a stream of bytes, made as it is read."""
