//! Part names.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::value::{Text, deserialize_parsed};

/// The four bytes that name a part.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FourCc(pub [u8; 4]);

macro_rules! known_names {
    ($($name:ident),*) => {
        #[allow(non_upper_case_globals)]
        impl FourCc {$(
            #[doc = concat!("`", stringify!($name), "`.")]
            pub const $name: Self = {
                let name = stringify!($name).as_bytes();
                Self([name[0], name[1], name[2], name[3]])
            };
        )*}

        impl FourCc {
            /// The names above.
            pub const KNOWN: &[Self] = &[$(Self::$name),*];
        }
    };
}

known_names!(
    Aon9, DXIL, FX10, HASH, IFCE, ILDB, ILDN, ISG1, ISGN, LFS0, LIBF, LIBH, OSG1, OSG5, OSGN, PCSG, PDBI,
    PRIV, PSG1, PSV0, RDAT, RDEF, RTS0, SDBG, SFI0, SHDR, SHEX, SPDB, SRCI, STAT, VERS, XNAP, XNAS
);

impl FourCc {
    /// Whether this is one of [`Self::KNOWN`].
    pub fn is_known(self) -> bool {
        Self::KNOWN.contains(&self)
    }

    fn text(self) -> Text {
        self.0.as_slice().into()
    }
}

impl FromStr for FourCc {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let bytes = Text::from_unicode(name).0.try_into();
        bytes.map(Self).map_err(|_| format!("a part's name has four characters, and `{name}` does not"))
    }
}

impl fmt::Display for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}

impl fmt::Debug for FourCc {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for FourCc {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for FourCc {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserialize_parsed(deserializer, "a part's name", str::parse)
    }
}
