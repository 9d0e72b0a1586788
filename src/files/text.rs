//! Bytes as text: UTF-8, or UTF-16 after a byte order mark.

/// The text in `bytes`. What is not text becomes U+FFFD, which no reader takes for data.
pub fn text_of(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}
