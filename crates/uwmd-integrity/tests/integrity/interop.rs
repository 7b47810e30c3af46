//! Keys and signatures pass both ways between this crate and OpenSSL, and Node.

use std::fs;
use std::path::Path;
use std::process::Command;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use uwmd_integrity::{Algorithm, KeyStore, PublicKey, SigningKey};

/// Runs a tool that must succeed, and gives its output.
fn run(folder: &Path, tool: &str, args: &[&str]) -> Vec<u8> {
    let output = Command::new(tool).args(args).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{args:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

fn is_installed(tool: &str, argument: &str, is_fit: fn(&str) -> bool) -> bool {
    let output = Command::new(tool).arg(argument).output();
    let found = output.is_ok_and(|output| is_fit(&String::from_utf8_lossy(&output.stdout)));
    if !found {
        eprintln!("SKIPPED: no recent `{tool}` is installed, so nothing was exchanged with it");
    }
    found
}

fn has_openssl() -> bool {
    is_installed("openssl", "version", |v| v.starts_with("OpenSSL ") && !v.starts_with("OpenSSL 1"))
}

/// Signatures that OpenSSL 3.0 made. The ECDSA ones have a high `s`, which some libraries refuse.
#[test]
fn fixed_signatures_from_openssl_verify() {
    let vectors: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("openssl.json")).unwrap();
    assert_eq!(vectors.len(), Algorithm::ALL.len());
    for vector in &vectors {
        let text = |name: &str| vector[name].as_str().unwrap();
        let key = PublicKey::parse(text("public_key")).unwrap();
        let (store, algorithm) = (KeyStore::from(&key), Algorithm::from_id(text("alg")).unwrap());
        store.verify(key.kid(), algorithm, text("message"), text("sig")).unwrap();
        store.verify(key.kid(), algorithm, "another message", text("sig")).unwrap_err();
    }
}

/// OpenSSL's DER for the standard's `r` and `s`, or the reverse.
fn convert(algorithm: Algorithm, bytes: &[u8], to_der: bool) -> Vec<u8> {
    use {p256::ecdsa::Signature as P256, p384::ecdsa::Signature as P384};
    match (algorithm, to_der) {
        (Algorithm::Es256, true) => P256::from_slice(bytes).unwrap().to_der().as_bytes().to_vec(),
        (Algorithm::Es384, true) => P384::from_slice(bytes).unwrap().to_der().as_bytes().to_vec(),
        (Algorithm::Es256, false) => P256::from_der(bytes).unwrap().to_bytes().to_vec(),
        (Algorithm::Es384, false) => P384::from_der(bytes).unwrap().to_bytes().to_vec(),
        _ => bytes.to_vec(),
    }
}

#[test]
fn openssl_keys_load_and_signatures_pass_both_ways() {
    if !has_openssl() {
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let openssl =
        |line: &str| run(folder.path(), "openssl", &line.split_whitespace().collect::<Vec<_>>());
    let write = |name: &str, bytes: &[u8]| fs::write(folder.path().join(name), bytes).unwrap();
    write("message", b"term sheet");
    for (algorithm, generate, digest) in [
        (Algorithm::Ed25519, "genpkey -algorithm ED25519", ""),
        (Algorithm::Es256, "genpkey -algorithm EC -pkeyopt group:P-256", "-digest sha256"),
        (Algorithm::Es384, "genpkey -algorithm EC -pkeyopt group:P-384", "-digest sha384"),
        (Algorithm::Es256, "ecparam -genkey -name prime256v1", "-digest sha256"),
        (Algorithm::Es384, "ecparam -genkey -name secp384r1", "-digest sha384"),
    ] {
        let pem = String::from_utf8(openssl(generate)).unwrap();
        write("key.pem", pem.as_bytes());
        let key = SigningKey::parse(&pem.replace('\n', "\r\n")).unwrap();
        let public = String::from_utf8(openssl("pkey -in key.pem -pubout")).unwrap();
        assert_eq!(&PublicKey::parse(&public).unwrap(), key.public_key());

        let common = format!("pkeyutl -rawin {digest} -inkey key.pem -in message");
        let theirs = convert(algorithm, &openssl(&format!("{common} -sign")), false);
        let store = KeyStore::from(key.public_key());
        store.verify(key.kid(), algorithm, "term sheet", &URL_SAFE_NO_PAD.encode(theirs)).unwrap();

        let ours = URL_SAFE_NO_PAD.decode(key.sign("term sheet")).unwrap();
        write("signature", &convert(algorithm, &ours, true));
        openssl(&format!("{common} -verify -sigfile signature"));
    }
    for (generate, cause) in [
        ("ecparam -genkey -name secp256k1", "not Ed25519, P-256 or P-384"),
        ("genpkey -algorithm X25519", "not Ed25519, P-256 or P-384"),
        ("genpkey -algorithm ED25519 -aes256 -pass pass:test", "encrypted"),
    ] {
        let refusal =
            SigningKey::parse(&String::from_utf8(openssl(generate)).unwrap()).unwrap_err();
        assert!(refusal.to_string().contains(cause), "{generate}: {refusal}");
    }
}

#[test]
fn node_reads_our_jwks_and_signatures_pass_both_ways() {
    const SCRIPT: &str = r#"
        const crypto = require("crypto");
        const [secret, open, hash, ours] = process.argv.slice(1);
        const key = (jwk) => ({ key: JSON.parse(jwk), format: "jwk", dsaEncoding: "ieee-p1363" });
        const message = Buffer.from("term sheet");
        if (!crypto.verify(hash || null, message, key(open), Buffer.from(ours, "base64url")))
            throw new Error("our signature does not verify");
        process.stdout.write(crypto.sign(hash || null, message, key(secret)).toString("base64url"));
    "#;
    if !is_installed("node", "--version", |version| version >= "v16") {
        return;
    }
    for (&algorithm, hash) in Algorithm::ALL.iter().zip(["", "sha256", "sha384"]) {
        let key = crate::key(algorithm);
        let (private, public) = (key.to_private_jwk(), key.public_key().to_jwk());
        let args = ["-e", SCRIPT, "--", &private, &public, hash, &key.sign("term sheet")];
        let theirs = String::from_utf8(run(Path::new("."), "node", &args)).unwrap();
        KeyStore::from(key.public_key()).verify("acme", algorithm, "term sheet", &theirs).unwrap();
    }
}
