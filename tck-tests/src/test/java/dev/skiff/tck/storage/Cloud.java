package dev.skiff.tck.storage;

import com.sun.net.httpserver.Headers;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the fake store knows of each cloud's S3 interface, from its documents and its users' reports. */
enum Cloud {
    S3("s3", "s3.endpoint", "s3.access-key", "s3.secret-key", "If-None-Match", 412, "PreconditionFailed"),
    OSS(
            "oss",
            "fs.oss.endpoint",
            "fs.oss.accessKeyId",
            "fs.oss.accessKeySecret",
            "x-oss-forbid-overwrite",
            409,
            "FileAlreadyExists"),
    OBS(
            "obs",
            "fs.obs.endpoint",
            "fs.obs.access.key",
            "fs.obs.secret.key",
            "x-amz-forbid-overwrite",
            409,
            "ObjectAlreadyExists"),
    COS(
            "cosn",
            "fs.cosn.bucket.endpoint_suffix",
            "fs.cosn.userinfo.secretId",
            "fs.cosn.userinfo.secretKey",
            "x-cos-forbid-overwrite",
            409,
            "FileAlreadyExists"),
    GCS(
            "gs",
            "fs.gs.storage.root.url",
            "fs.gs.access.key",
            "fs.gs.secret.key",
            "x-goog-if-generation-match",
            412,
            "PreconditionFailed");

    final String scheme;
    final String endpoint;
    final String accessKey;
    final String secretKey;
    final String condition;
    final int takenStatus;
    final String takenCode;

    Cloud(
            String scheme,
            String endpoint,
            String accessKey,
            String secretKey,
            String condition,
            int takenStatus,
            String takenCode) {
        this.scheme = scheme;
        this.endpoint = endpoint;
        this.accessKey = accessKey;
        this.secretKey = secretKey;
        this.condition = condition;
        this.takenStatus = takenStatus;
        this.takenCode = takenCode;
    }

    /** The endpoint is an address, so requests have the bucket in their path, and no name is looked up. */
    Store at(String name, int port) {
        return this == S3
                ? Store.s3(name, port)
                : new Store(
                        name,
                        scheme + "://" + Store.BUCKET,
                        Map.of(
                                endpoint,
                                "http://127.0.0.1:" + port,
                                accessKey,
                                Store.ACCESS_KEY,
                                secretKey,
                                Store.SECRET_KEY));
    }

    String headerPrefix() {
        return this == GCS ? "x-goog-" : "x-amz-";
    }

    long largestCopy() {
        return switch (this) {
            case OSS -> 1L << 30;
            case GCS -> Long.MAX_VALUE;
            default -> 5L << 30;
        };
    }

    /** The error code for a request that this cloud does not take, or null. */
    @Nullable
    String objection(Headers headers, Map<String, String> query) {
        String names = String.join(" ", headers.keySet()).toLowerCase(Locale.ROOT);
        if (this != S3
                && (names.matches(".*(checksum|trailer).*")
                        || String.valueOf(headers.getFirst("x-amz-content-sha256"))
                                .startsWith("STREAMING"))) {
            return "InvalidArgument";
        }
        if (query.containsKey("delete") && !headers.containsKey("Content-MD5")) {
            return "MissingContentMD5";
        }
        if (this == GCS && names.contains("x-amz-") && names.contains("x-goog-")) {
            return "ExcessHeaderValues";
        }
        boolean lacking = this == GCS
                ? query.containsKey("delete") || names.contains("copy-source-range")
                : this == OSS && headers.containsKey("If-None-Match");
        return lacking ? "NotImplemented" : null;
    }

    /** The others pass over the parameters of the second version. */
    boolean hasSecondListing() {
        return this != OBS && this != COS;
    }
}
