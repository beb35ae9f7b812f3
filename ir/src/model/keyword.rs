//! Enums stated once, with their word in text and their number in bitcode.

/// Declares an enum from `Variant = "keyword", code;` rows. A row without a code is newer than
/// LLVM 3.7. Variants order as they are listed.
macro_rules! keywords {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $keyword:literal $(, $code:literal)?;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $(#[doc = concat!("`", $keyword, "`")] $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The word in text.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $keyword,)*
                }
            }

            /// The first variant with this word.
            #[allow(unreachable_patterns, reason = "integer and float variants share words")]
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($keyword => Some(Self::$variant),)*
                    _ => None,
                }
            }

            /// The number in LLVM 3.7 bitcode, if that version has the variant.
            pub const fn code(self) -> Option<u64> {
                match self {
                    $(Self::$variant => keywords!(@code $($code)?),)*
                }
            }

            /// The first variant with this number in LLVM 3.7 bitcode.
            #[allow(unreachable_patterns, reason = "integer and float variants share numbers")]
            pub const fn from_code(code: u64) -> Option<Self> {
                match code {
                    $($($code => Some(Self::$variant),)?)*
                    _ => None,
                }
            }
        }
    };
    (@code) => { None };
    (@code $code:literal) => { Some($code) };
}
pub(super) use keywords;
