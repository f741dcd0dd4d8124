//! Random secrets, and the hashes that are stored in their place.

use hangar_api::access::Secret;
use sha2::{Digest, Sha256};

use crate::http::error::{ApiError, ApiResult};

/// Crockford's base 32, which leaves out the letters that are mistaken for digits.
const ALPHABET: &[u8; 32] = b"0123456789ABCDEFGHJKMNPQRSTVWXYZ";
/// Lets a secret scanner recognise a token.
const TOKEN_PREFIX: &str = "hangar_";
const TOKEN_CHARS: usize = 48;

pub fn random_bytes<const N: usize>() -> ApiResult<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes)
        .map_err(|error| ApiError::internal(format!("no randomness: {error}")))?;
    Ok(bytes)
}

/// `N` characters of five random bits each.
pub fn random_text<const N: usize>() -> ApiResult<String> {
    Ok(random_bytes::<N>()?
        .iter()
        .map(|byte| char::from(ALPHABET[usize::from(byte % 32)]))
        .collect())
}

pub fn new_token() -> ApiResult<Secret> {
    Ok(format!("{TOKEN_PREFIX}{}", random_text::<TOKEN_CHARS>()?.to_lowercase()).into())
}

/// Whether a secret has a token's shape. What is left of a damaged file must never become one.
pub fn is_token(secret: &Secret) -> bool {
    let random = secret.expose().strip_prefix(TOKEN_PREFIX).unwrap_or_default();
    random.len() == TOKEN_CHARS && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// 80 bits, in groups that can be typed on a phone.
pub fn new_code() -> ApiResult<Secret> {
    let groups = (0..4).map(|_| random_text::<4>()).collect::<ApiResult<Vec<_>>>()?;
    Ok(groups.join("-").into())
}

/// A fast hash will do, since the secrets are random and not chosen.
pub fn token_hash(token: &str) -> Vec<u8> {
    Sha256::digest(token).to_vec()
}

/// The same for every way that a person might type the code.
pub fn code_hash(code: &Secret) -> Vec<u8> {
    let typed = code.expose().chars().filter(char::is_ascii_alphanumeric).map(|c| {
        match c.to_ascii_uppercase() {
            'O' => '0',
            'I' | 'L' => '1',
            other => other,
        }
    });
    token_hash(&typed.collect::<String>())
}
