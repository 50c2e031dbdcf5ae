#pragma once

#include <cstdint>

namespace aftertrace::redact {

/// Functions that take a secret by position. Keyword arguments need no row: their name is enough.
struct SecretCall {
    char callees[160];  ///< parted by '|'; each ends with its bracket
    char kind[10];
    std::uint8_t first;  ///< the secret is the last of these arguments that the call has, counted from 0
    std::uint8_t last;
};

inline constexpr SecretCall kCalls[] = {
    {"auth=(|auth = (|auth: (|Auth(|.auth(|.login(|.authenticate(|WiFi.begin(|auth.basic(", "password", 1, 1},
    {"Credential(|Credentials(|AndPassword(|PlainAuth(", "password", 1, 2},
    {"getConnection(|_connect(|mysqli(|new PDO(|Sequelize(|create_superuser(|create_user(", "password", 2, 2},
    {"hashpw(|checkpw(|bcrypt.hash(|hashSync(|password_hash(|Hash::make(|make_password(", "password", 0, 0},
    {"jwt.sign(|jwt.verify(|jwt.encode(|jwt.decode(|createHmac(|sym_encrypt(|sym_decrypt(|aes_encrypt(|aes_decrypt(",
     "key", 1, 1},
    {"algoliasearch(|twilio(", "key", 1, 1},
    {"Fernet(|hmac.new(|SecretKeySpec(|AES.new(|Wallet(|from_key(|KeyToAccount(|cookieParser(|stripe')(|Stripe(", "key",
     0, 0},
};

}  // namespace aftertrace::redact
