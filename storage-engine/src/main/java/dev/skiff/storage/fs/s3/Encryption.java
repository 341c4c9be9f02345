package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.SdkRequest;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.services.s3.model.CopyObjectRequest;
import software.amazon.awssdk.services.s3.model.CreateMultipartUploadRequest;
import software.amazon.awssdk.services.s3.model.PutObjectRequest;
import software.amazon.awssdk.services.s3.model.ServerSideEncryption;

/** Asks the store to encrypt, in every request that makes an object. */
record Encryption(ServerSideEncryption method, @Nullable String kmsKey) implements ExecutionInterceptor {
    static Optional<Encryption> of(S3Properties properties) {
        String algorithm = properties.find("encryption.algorithm").orElse("");
        String key = properties.find("encryption.key").orElse(null);
        if (key != null && (algorithm.isEmpty() || algorithm.equals("AES256"))) {
            throw S3Properties.invalid(
                    "The property 's3.encryption.key' needs 's3.encryption.algorithm' to be SSE-KMS or DSSE-KMS");
        }
        return switch (algorithm) {
            case "" -> Optional.empty();
            case "AES256" -> Optional.of(new Encryption(ServerSideEncryption.AES256, null));
            case "SSE-KMS" -> Optional.of(new Encryption(ServerSideEncryption.AWS_KMS, key));
            case "DSSE-KMS" -> Optional.of(new Encryption(ServerSideEncryption.AWS_KMS_DSSE, key));
            default ->
                throw new SkiffException(
                        ErrorCode.UNSUPPORTED,
                        "The property 's3.encryption.algorithm' (or 's3.server-side-encryption-algorithm') can be"
                                + " AES256, SSE-KMS or DSSE-KMS, but not " + algorithm);
        };
    }

    @Override
    public SdkRequest modifyRequest(Context.ModifyRequest context, ExecutionAttributes attributes) {
        SdkRequest request = context.request();
        if (request instanceof PutObjectRequest put) {
            return put.copy(changed -> changed.serverSideEncryption(method).ssekmsKeyId(kmsKey));
        }
        if (request instanceof CreateMultipartUploadRequest upload) {
            return upload.copy(changed -> changed.serverSideEncryption(method).ssekmsKeyId(kmsKey));
        }
        if (request instanceof CopyObjectRequest copy) {
            return copy.copy(changed -> changed.serverSideEncryption(method).ssekmsKeyId(kmsKey));
        }
        return request;
    }
}
