package dev.skiff.storage.fs.s3;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.skiff.storage.fs.SecretDigest;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;

/** The key file of a Google service account, which signs its own bearer tokens, so that no other server is asked. */
final class ServiceAccount {
    static final String KEY_FILE = "auth.service.account.json.keyfile";

    private static final ObjectMapper JSON = new ObjectMapper();
    /** The one that Google's own clients put into such a token; with others they ask for one. */
    private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

    private static final Duration LIFETIME = Duration.ofHours(1);

    private final String email;
    private final String keyId;
    private final PrivateKey key;
    private String token = "";
    private Instant renewal = Instant.MIN;

    ServiceAccount(String file) {
        String start = "The property '" + Provider.GCS.property(KEY_FILE) + "' names ";
        if (!new File(file).isFile()) {
            // The text is not repeated: it may be the key itself.
            throw S3Properties.invalid(start + "no file");
        }
        try {
            JsonNode account = JSON.readTree(new File(file));
            email = account.required("client_email").asText();
            keyId = account.required("private_key_id").asText();
            byte[] encoded = Base64.getMimeDecoder()
                    .decode(account.required("private_key").asText().replaceAll("-----[^-]+-----", ""));
            key = KeyFactory.getInstance("RSA").generatePrivate(new PKCS8EncodedKeySpec(encoded));
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            // The cause is left out, since a parser quotes what it reads.
            throw S3Properties.invalid(start + file + ", which cannot be read as the JSON key of a service account");
        }
    }

    SecretDigest digest() {
        return SecretDigest.of(Map.of(email, Base64.getEncoder().encodeToString(key.getEncoded())));
    }

    synchronized String token(Instant now) {
        if (now.isAfter(renewal)) {
            String header = part(Map.of("alg", "RS256", "typ", "JWT", "kid", keyId));
            String claims = part(Map.of(
                    "iss", email,
                    "sub", email,
                    "scope", SCOPE,
                    "iat", now.getEpochSecond(),
                    "exp", now.plus(LIFETIME).getEpochSecond()));
            token = signed(header + "." + claims);
            renewal = now.plus(LIFETIME.dividedBy(2));
        }
        return token;
    }

    private String signed(String text) {
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initSign(key);
            signature.update(text.getBytes(StandardCharsets.UTF_8));
            return text + "." + encode(signature.sign());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JVM signs with RSA", e);
        }
    }

    private static String part(Map<String, Object> fields) {
        return encode(JSON.valueToTree(fields).toString().getBytes(StandardCharsets.UTF_8));
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }
}
