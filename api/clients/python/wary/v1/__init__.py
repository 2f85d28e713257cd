"""The API's messages, as protoc generates them."""
