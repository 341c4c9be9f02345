package dev.skiff.storage.fs.s3;

import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.GetObjectRequest;
import software.amazon.awssdk.services.s3.model.HeadObjectRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.UploadPartCopyRequest;
import software.amazon.awssdk.services.s3.model.UploadPartRequest;
import software.amazon.awssdk.utils.Md5Utils;

/** Asks the store to encrypt, in every request that makes an object. It may hold a key, so this is no record. */
final class Encryption implements ExecutionInterceptor {
    private static final String AMAZON = "x-amz-server-side-encryption";
    private static final String KMS_KEY = AMAZON + "-aws-kms-key-id";
    private static final String OWN_KEY = AMAZON + "-customer-key";
    private static final String ALIBABA = "x-oss-server-side-encryption";
    private static final int OWN_KEY_BYTES = 32;

    private final Map<String, String> headers;

    private Encryption(Map<String, String> headers) {
        this.headers = headers;
    }

    static Optional<Encryption> of(S3Properties properties) {
        Map<String, String> headers =
                properties.provider() == Provider.OSS ? alibabas(properties) : amazons(properties);
        return headers.isEmpty() ? Optional.empty() : Optional.of(new Encryption(headers));
    }

    private static Map<String, String> amazons(S3Properties properties) {
        String property = properties.provider() == Provider.OBS ? "encryption.type" : "encryption.algorithm";
        String method = properties.find(property).orElse("").toUpperCase(Locale.ROOT);
        Optional<String> key = properties.find("encryption.key");
        if (key.isPresent() && !method.matches("D?SSE-KMS|SSE-C")) {
            throw S3Properties.invalid("The property " + properties.quoted("encryption.key") + " needs "
                    + properties.quoted(property) + " to name an encryption that takes a key");
        }
        return switch (properties.provider() + " " + method) {
            case "S3 AES256", "COS SSE-COS" -> Map.of(AMAZON, "AES256");
            case "S3 SSE-KMS", "OBS SSE-KMS" -> managed("aws:kms", key);
            case "S3 DSSE-KMS" -> managed("aws:kms:dsse", key);
            case "S3 SSE-C" -> own(key.orElse(""));
            default -> {
                if (!method.isEmpty()) {
                    throw properties.unsupported(property, " with the value " + method);
                }
                yield Map.of();
            }
        };
    }

    private static Map<String, String> managed(String method, Optional<String> key) {
        return key.map(id -> Map.of(AMAZON, method, KMS_KEY, id)).orElse(Map.of(AMAZON, method));
    }

    private static Map<String, String> own(String key) {
        if (!key.matches("[A-Za-z0-9+/]{43}=")) {
            throw S3Properties.invalid("SSE-C needs 's3.encryption.key' to be " + OWN_KEY_BYTES + " bytes in Base64");
        }
        return Map.of(
                AMAZON + "-customer-algorithm",
                "AES256",
                OWN_KEY,
                key,
                OWN_KEY + "-MD5",
                Md5Utils.md5AsBase64(Base64.getDecoder().decode(key)));
    }

    /** As in Paimon, its own properties beat Hadoop's, and a key or a cipher implies KMS. */
    private static Map<String, String> alibabas(S3Properties properties) {
        Map<String, String> headers = new HashMap<>();
        properties.find("encryption.key.id").ifPresent(id -> headers.put(ALIBABA + "-key-id", id));
        properties
                .find("server.side.data.encryption")
                .ifPresent(cipher -> headers.put("x-oss-server-side-data-encryption", cipher.toUpperCase(Locale.ROOT)));
        boolean needsKms = !headers.isEmpty();
        Optional<String> method = properties
                .find("encryption")
                .or(() -> needsKms ? Optional.of("KMS") : properties.find("encryption.algorithm"))
                .map(name -> name.toUpperCase(Locale.ROOT));
        if (method.isPresent() && !method.get().matches(needsKms ? "KMS" : "AES256|KMS|SM4")) {
            throw S3Properties.invalid("The property " + properties.quoted("encryption") + " must be "
                    + (needsKms ? "KMS beside a key or a cipher" : "AES256, KMS or SM4") + ", not " + method.get());
        }
        method.ifPresent(name -> headers.put(ALIBABA, name));
        return headers;
    }

    /** Whether the answer to a HEAD tells of all that was asked for, under any vendor's prefix and in its spelling. */
    boolean isConfirmedBy(SdkHttpResponse answer) {
        return headers.entrySet().stream()
                .allMatch(asked -> answer.headers().entrySet().stream()
                        .anyMatch(told -> gist(told.getKey()).equals(gist(asked.getKey()))
                                && gist(told.getValue().toString()).contains(gist(asked.getValue()))));
    }

    private static String gist(String text) {
        return text.toLowerCase(Locale.ROOT).replaceAll("^x-\\w+-|aws[:-]|kms-", "");
    }

    @Override
    public SdkHttpRequest modifyHttpRequest(Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
        SdkRequest request = context.request();
        boolean copies = request instanceof CopyObjectRequest || request instanceof UploadPartCopyRequest;
        boolean makesObject = request instanceof PutObjectRequest
                || request instanceof CreateMultipartUploadRequest
                || request instanceof CopyObjectRequest;
        boolean usesContent = copies
                || request instanceof GetObjectRequest
                || request instanceof HeadObjectRequest
                || request instanceof UploadPartRequest;
        // The store does not keep the user's own key, and needs it again for each use.
        boolean isOwnKey = headers.containsKey(OWN_KEY);
        SdkHttpRequest.Builder changed = context.httpRequest().toBuilder();
        if (makesObject || (isOwnKey && usesContent)) {
            headers.forEach(changed::putHeader);
        }
        if (isOwnKey && copies) {
            headers.forEach((name, value) -> changed.putHeader(name.replace("x-amz-", "x-amz-copy-source-"), value));
        }
        return changed.build();
    }
}
