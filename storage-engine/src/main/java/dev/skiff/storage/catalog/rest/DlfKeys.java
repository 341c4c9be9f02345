package dev.skiff.storage.catalog.rest;

import dev.skiff.storage.schema.Json;
import java.time.DateTimeException;
import java.time.Instant;

/** An access key of Alibaba Cloud's. It holds secrets, so this is no record. */
final class DlfKeys {
    private final String id;
    private final String secret;
    private final String securityToken;
    private final Instant expiry;

    /** The security token is empty for a lasting key. */
    DlfKeys(String id, String secret, String securityToken, Instant expiry) {
        this.id = id.strip();
        this.secret = secret.strip();
        this.securityToken = securityToken.strip();
        this.expiry = expiry;
    }

    /** Reads a token file, or a loader's answer. A parser's message may quote a secret, so none is passed on. */
    static DlfKeys decode(byte[] content, String source) {
        try {
            Json json = Json.parse(content);
            return new DlfKeys(
                    json.get("AccessKeyId", String.class),
                    json.get("AccessKeySecret", String.class),
                    json.find("SecurityToken", String.class).orElse(""),
                    json.find("Expiration", String.class).map(Instant::parse).orElse(Instant.MAX));
        } catch (IllegalArgumentException e) {
            throw Login.invalid("Cannot use " + source
                    + ": it must be plain JSON, an object with the texts AccessKeyId and AccessKeySecret");
        } catch (DateTimeException e) {
            throw Login.invalid("Cannot use " + source + ": its Expiration must have the form 2030-01-31T12:00:00Z");
        }
    }

    String id() {
        return id;
    }

    String secret() {
        return secret;
    }

    String securityToken() {
        return securityToken;
    }

    Instant expiry() {
        return expiry;
    }
}
