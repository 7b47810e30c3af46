//! Keys, key stores, and the ways in which a signature is refused.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use serde_json::{Value, json};
use uwmd_integrity::{
    Algorithm, KeyError, KeyStore, PublicKey, SignatureError, SigningKey, Timestamp,
};
use uwmd_parse::Verdict;

use crate::key;

const PRIVATE: &str = "nWGxne_9WmC6hEr0kuwsxERJxWl7MmkZcDusAxyuf2A";

/// The key of RFC 8037, appendix A.
fn public_jwk() -> Value {
    json!({ "kty": "OKP", "crv": "Ed25519", "x": "11qYAYKxCrfVS_7TyWQHOg7hcvPapiMlrwIaaPcHURo" })
}

fn with(mut object: Value, name: &str, value: impl Into<Value>) -> Value {
    object[name] = value.into();
    object
}

#[test]
fn the_thumbprint_and_signature_of_rfc_8037() {
    let key = SigningKey::parse(&with(public_jwk(), "d", PRIVATE).to_string()).unwrap();
    assert_eq!(key.kid(), "kPrK_qmxVWaYVA9wwBF6Iuo3vVzz7TxHCTwXBygrS4k");
    assert_eq!(
        key.sign("eyJhbGciOiJFZERTQSJ9.RXhhbXBsZSBvZiBFZDI1NTE5IHNpZ25pbmc"),
        "hgyY0il_MGCjP0JzlnLWG1PPOt7-09PGcvMg3AIbQR6dWbhijcNR4ki4iylGjg5BhVsPt9g7sVvpAr_MuM0KAg"
    );
}

#[test]
fn written_keys_read_back() {
    for &algorithm in Algorithm::ALL {
        let key = key(algorithm);
        let (private, public) = (key.to_private_jwk(), key.public_key().to_jwk());
        assert_eq!(SigningKey::parse(&private).unwrap().public_key(), key.public_key());
        assert_eq!(&PublicKey::parse(&public).unwrap(), key.public_key());
        assert!(PublicKey::parse(&private).unwrap_err().to_string().contains("a private key"));
        assert!(SigningKey::parse(&public).unwrap_err().to_string().contains("a public key"));
    }
}

#[test]
fn a_private_key_is_in_no_message() {
    let jwk = with(public_jwk(), "d", PRIVATE);
    let other_half: Value =
        serde_json::from_str(&key(Algorithm::Ed25519).public_key().to_jwk()).unwrap();
    for (text, cause) in [
        (jwk.to_string().replace(&format!("\"{PRIVATE}\""), PRIVATE), "not valid JSON"),
        (with(other_half, "d", PRIVATE).to_string(), "not a pair"),
        (with(public_jwk(), "d", &PRIVATE[..40]).to_string(), "`d` is not 32 bytes"),
        (PRIVATE.to_owned(), "neither PEM nor a JWK"),
    ] {
        let message = SigningKey::parse(&text).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains(&PRIVATE[..6]), "{message}");
    }
    assert_eq!(format!("{:?}", key(Algorithm::Es256)), "SigningKey(\"acme\", es256)");
}

#[test]
fn each_fault_of_a_signature_has_its_own_refusal() {
    let key = key(Algorithm::Ed25519);
    let (store, good) = (KeyStore::from(key.public_key()), key.sign("m"));
    let refusal = |kid, algorithm, sig: &str| store.verify(kid, algorithm, "m", sig).unwrap_err();
    let der = URL_SAFE_NO_PAD.encode([&[0x30, 68][..], &[2; 68]].concat());
    for (algorithm, signature, cause) in [
        (Algorithm::Ed25519, format!("{good}=="), "padded with `=`"),
        (Algorithm::Ed25519, format!("{good}="), "padded with `=`"),
        (Algorithm::Ed25519, format!("{}B", &good[..85]), "bits set that must be zero"),
        (Algorithm::Ed25519, good[..85].to_owned(), "ends in part of a byte"),
        (Algorithm::Ed25519, format!("+{}", &good[1..]), "not base64url"),
        (Algorithm::Ed25519, format!("{good}\n"), "not base64url"),
        (Algorithm::Es384, good.clone(), "it has 64 bytes, and an es384 one has 96"),
        (Algorithm::Es256, der, "in DER"),
        (Algorithm::Es256, good.clone(), "says es256, but key `acme` is an ed25519 key"),
        (Algorithm::Ed25519, key.sign("n"), "key `acme` did not sign this"),
    ] {
        let refusal = refusal("acme", algorithm, &signature);
        assert!(refusal.to_string().contains(cause), "{refusal}");
        assert_eq!(refusal.verdict(), Verdict::Failed);
    }
    let unknown = refusal("other", Algorithm::Ed25519, &good);
    assert_eq!(unknown, SignatureError::UnknownKey("other".to_owned()));
    assert_eq!(unknown.verdict(), Verdict::Unverifiable);
}

#[test]
fn an_ecdsa_signature_of_zeros_is_false() {
    let store = KeyStore::from(key(Algorithm::Es256).public_key());
    let outcome = store.verify("acme", Algorithm::Es256, "m", &"A".repeat(86));
    assert_eq!(outcome, Err(SignatureError::Invalid("acme".to_owned())));
}

#[test]
fn one_bad_entry_refuses_a_store() {
    let good = json!({ "kid": "a", "alg": "ed25519", "public_key_jwk": public_jwk(), "extra": 1 });
    let store = |keys: Value| {
        KeyStore::parse(&json!({ "keystore_version": "1", "keys": keys }).to_string())
    };
    let jwk =
        |name, value: &str| with(good.clone(), "public_key_jwk", with(public_jwk(), name, value));
    let neutral_point = format!("AQ{}", "A".repeat(41));
    assert!(store(json!([good])).is_ok());
    assert!(matches!(store(json!([good, good])), Err(KeyError::RepeatedId(_))));
    for (entry, cause) in [
        (with(good.clone(), "kid", ""), "`keys[0]` has no `kid`"),
        (with(good.clone(), "alg", "rs256"), "needs an `alg`"),
        (with(good.clone(), "alg", "es256"), "says es256, but is an ed25519 key"),
        (with(good.clone(), "public_key_spki", "AA"), "exactly one of"),
        (with(good.clone(), "public_key_jwk", ()), "exactly one of"),
        (jwk("d", PRIVATE), "a private key"),
        (jwk("crv", "X25519"), "`kty` and `crv`"),
        (jwk("x", &neutral_point), "small order"),
    ] {
        let message = store(json!([entry])).unwrap_err().to_string();
        assert!(message.starts_with("line 1: ") && message.contains(cause), "{message}");
    }
    for text in ["", "[]", r#"{"keystore_version":1,"keys":[]}"#, r#"{"keystore_version":"1"}"#] {
        assert!(matches!(KeyStore::parse(text), Err(KeyError::BadStore(_))), "{text}");
    }
}

#[test]
fn a_broken_store_is_quoted_unless_it_may_hold_a_private_key() {
    let message =
        |name| KeyStore::parse(&format!("{{\"{name}\": secret}}")).unwrap_err().to_string();
    assert!(message("keys").contains("secret"), "{}", message("keys"));
    assert!(!message("d").contains("secret"), "{}", message("d"));
}

#[test]
fn adding_a_key_keeps_the_rest_of_the_file() {
    let (first, second) = (key(Algorithm::Ed25519), key(Algorithm::Es256));
    let add = |text: &str, key: &SigningKey| KeyStore::add_to_file(text, key.public_key(), None);
    let empty = "{ \"keys\": [],\r\n  \"owner\": \"credit\", \"keystore_version\": \"1\" }";
    let one = add(empty, &first).unwrap().unwrap();
    assert_eq!(add(&one, &first), Ok(None));
    assert!(matches!(add(&one, &second), Err(KeyError::RepeatedId(_))));

    let second = second.with_kid("acme-2").unwrap();
    let two = add(&one, &second).unwrap().unwrap();
    assert!(two.ends_with(&empty[empty.find(']').unwrap()..]));
    assert!(!two.replace("\r\n", "").contains('\n'));
    for key in [first, second] {
        KeyStore::parse(&two)
            .unwrap()
            .verify(key.kid(), key.algorithm(), "m", &key.sign("m"))
            .unwrap();
    }
}

#[test]
fn a_signing_time_has_one_spelling() {
    assert_eq!(Timestamp::parse("2001-09-09T03:46:40.25+02:00").unwrap().unix(), 1_000_000_000);
    assert_eq!(Timestamp::from_unix(-1).unwrap().as_str(), "1969-12-31T23:59:59Z");
    assert_eq!(Timestamp::from_unix(i64::MAX), None);
    for time in [
        "t00:00:00Z",
        " 00:00:00Z",
        "T00:00:00z",
        "T00:00:00",
        "T00:00Z",
        "T24:00:00Z",
        "T00:60:00Z",
        "T00:00:60Z",
        "T00:00:00.Z",
        "T00:00:00+0200",
        "T00:00:00+24:00",
        "T00:00:00Z\n",
        "T0:00:00Z",
        "T00:00:00:00Z",
        "T00:00:0٠Z",
    ] {
        assert_eq!(Timestamp::parse(&format!("2027-01-01{time}")), None, "{time}");
    }
}
