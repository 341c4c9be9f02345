package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.Collectors;
import javax.net.ssl.SSLException;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.services.sts.model.StsException;

/** Says why a request failed, and which of the store's properties to check. */
final class Failures {
    private final S3Properties properties;
    private final String server;

    Failures(S3Properties properties, String server) {
        this.properties = properties;
        this.server = server;
    }

    SkiffException explain(String start, Exception cause) {
        if (!(cause instanceof AwsServiceException answer)) {
            return failure(ErrorCode.IO_ERROR, start + unanswered(cause), cause);
        }
        String code = Requests.errorCode(answer);
        if (code.equals("NoSuchKey")) {
            return failure(ErrorCode.FILE_NOT_FOUND, start + "no such file", cause);
        }
        if (code.equals("NoSuchBucket")) {
            return failure(ErrorCode.IO_ERROR, start + "the bucket does not exist at " + server, cause);
        }
        int status = answer.statusCode();
        String detail = code.isEmpty()
                ? ""
                : " " + code + " (" + answer.awsErrorDetails().errorMessage() + ")";
        if (answer instanceof StsException) {
            return failure(
                    ErrorCode.ACCESS_DENIED,
                    start + "the role cannot be assumed: STS answers " + status + detail + check("assumed.role.arn"),
                    cause);
        }
        boolean denied = status == 401 || status == 403 || code.contains("Token");
        return failure(
                denied ? ErrorCode.ACCESS_DENIED : ErrorCode.IO_ERROR,
                start + server + " answers " + status + detail + (status < 500 ? advice(code, detail, denied) : ""),
                cause);
    }

    /** For an answer that is no error, but not that of an object store either. */
    SkiffException misunderstood(ObjectName name, String problem, String property) {
        return new SkiffException(
                ErrorCode.IO_ERROR, "Cannot list " + name.location() + ": " + server + " " + problem + check(property));
    }

    private String unanswered(Exception cause) {
        Throwable network = Requests.networkCause(cause);
        if (network instanceof SSLException) {
            return "no trusted TLS connection to " + server + " (" + network.getMessage() + ")" + check("endpoint")
                    + " and the JVM's trust store";
        }
        return network instanceof IOException
                ? "no answer from " + server + " (" + network + "); check the network and "
                        + properties.quoted("endpoint")
                : String.valueOf(cause.getMessage());
    }

    private String advice(String code, String detail, boolean denied) {
        // OSS denies access to a bucket of another region, and only its words tell that from a missing permission.
        if (!denied || detail.contains("specified endpoint") || code.equals("SecondLevelDomainForbidden")) {
            return check("endpoint", "region", "path.style.access");
        }
        if (code.contains("Token")) {
            return check("session.token");
        }
        if (code.equals("RequestTimeTooSkewed")) {
            return "; check this machine's clock";
        }
        if (properties.find(ServiceAccount.KEY_FILE).isPresent()) {
            return check(ServiceAccount.KEY_FILE) + " and the account's permissions";
        }
        return switch (code) {
            case "InvalidAccessKeyId" -> check("access.key");
            case "SignatureDoesNotMatch" -> check("secret.key");
            default -> check("access.key", "secret.key") + " and their permissions";
        };
    }

    private String check(String... names) {
        return Arrays.stream(names).map(properties::quoted).collect(Collectors.joining(", ", "; check ", ""));
    }

    /** A server may quote the request. The cause would then show the secret in a stack trace, and is left out. */
    private SkiffException failure(ErrorCode code, String message, Exception cause) {
        String said = cause + " " + Requests.networkCause(cause);
        return properties.conceal(said).equals(said)
                ? new SkiffException(code, message, cause)
                : new SkiffException(code, properties.conceal(message));
    }
}
