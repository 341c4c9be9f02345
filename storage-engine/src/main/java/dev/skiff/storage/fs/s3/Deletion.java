package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.task.Workers;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import software.amazon.awssdk.core.interceptor.Context;
import software.amazon.awssdk.core.interceptor.ExecutionAttributes;
import software.amazon.awssdk.core.interceptor.ExecutionInterceptor;
import software.amazon.awssdk.core.interceptor.SdkExecutionAttribute;
import software.amazon.awssdk.core.interceptor.SdkInternalExecutionAttribute;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.services.s3.model.DeleteObjectsRequest;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.s3.model.S3Error;
import software.amazon.awssdk.services.s3.model.S3Exception;
import software.amazon.awssdk.utils.Md5Utils;

/** Deletes objects of one bucket, many in one request where the store can. One that does not exist counts as deleted. */
final class Deletion {
    private static final int BATCH_KEYS = 1000;
    /** More would be throttled: a store counts each key of a batch as a request. */
    private static final int PARALLEL_BATCHES = 2;

    private final Requests requests;
    private final Workers workers;
    private final boolean inBatches;

    Deletion(S3Properties properties, Requests requests, Workers workers) {
        this.requests = requests;
        this.workers = workers;
        inBatches = properties.flag(
                "multiobjectdelete.enable", properties.provider().abilities.contains(Provider.Ability.BATCH_DELETE));
    }

    void delete(ObjectName name) {
        requests.send("delete", name, client -> {
            try {
                client.deleteObject(delete -> delete.bucket(name.bucket()).key(name.key()));
            } catch (S3Exception e) {
                // Only GCS minds.
                if (!Requests.errorCode(e).equals("NoSuchKey")) {
                    throw e;
                }
            }
            return name;
        });
    }

    /** Where a store refuses some of a batch, the others are still deleted, and the error counts those that stay. */
    void deleteAll(List<ObjectName> names) {
        if (!inBatches || names.size() < 2) {
            deleteEach(names);
            return;
        }
        List<List<ObjectName>> batches = new ArrayList<>();
        for (int start = 0; start < names.size(); start += BATCH_KEYS) {
            batches.add(names.subList(start, Math.min(names.size(), start + BATCH_KEYS)));
        }
        List<S3Error> refused = workers.map(batches, PARALLEL_BATCHES, this::deleteBatch).stream()
                .flatMap(List::stream)
                .toList();
        if (!refused.isEmpty()) {
            S3Error first = refused.get(0);
            throw new SkiffException(
                    "AccessDenied".equals(first.code()) ? ErrorCode.ACCESS_DENIED : ErrorCode.IO_ERROR,
                    "Cannot delete " + refused.size() + " of " + names.size() + " files, such as "
                            + names.get(0).withKey(first.key()).location() + ": " + first.code() + " ("
                            + first.message() + ")");
        }
    }

    /** Also deletes the folders that held the keys, innermost first: some stores have real ones, which would stay. */
    void deleteWithFolders(ObjectName root, List<String> keys) {
        Set<String> folders = new TreeSet<>();
        for (String key : keys) {
            for (int slash = key.indexOf('/', root.key().length()); slash >= 0; slash = key.indexOf('/', slash + 1)) {
                folders.add(key.substring(0, slash + 1));
            }
        }
        deleteAll(keys.stream()
                .filter(key -> !key.endsWith("/"))
                .map(root::withKey)
                .toList());
        folders.stream()
                .collect(Collectors.groupingBy(
                        key -> -key.chars().filter(c -> c == '/').count(),
                        TreeMap::new,
                        Collectors.mapping(root::withKey, Collectors.toList())))
                .values()
                .forEach(this::deleteAll);
    }

    private void deleteEach(List<ObjectName> names) {
        workers.forEach(names.size(), S3FileIo.PARALLEL_REQUESTS, index -> delete(names.get(index)));
    }

    /** Returns the refusals that another attempt would meet again. */
    private List<S3Error> deleteBatch(List<ObjectName> batch) {
        ObjectName first = batch.get(0);
        List<ObjectIdentifier> keys = batch.stream()
                .map(name -> ObjectIdentifier.builder().key(name.key()).build())
                .toList();
        Optional<List<S3Error>> errors = requests.send("delete", first, client -> {
            try {
                return Optional.of(client.deleteObjects(delete -> delete.bucket(first.bucket())
                                .delete(all -> all.objects(keys).quiet(true)))
                        .errors());
            } catch (S3Exception e) {
                if (Requests.mayPass(e)) {
                    throw e;
                }
                return Optional.empty();
            }
        });
        if (errors.isEmpty()) {
            // A compatible store may lack the request, and XML cannot carry every key. Any other fault shows again.
            deleteEach(batch);
            return List.of();
        }
        Predicate<S3Error> mayPass =
                error -> String.valueOf(error.code()).matches("InternalError|SlowDown|ServiceUnavailable|NoSuchKey");
        deleteEach(errors.get().stream()
                .filter(mayPass)
                .map(error -> first.withKey(error.key()))
                .toList());
        return errors.get().stream().filter(mayPass.negate()).toList();
    }

    /** A batch needs a checksum. Every store takes an MD5, and only some the CRC that the SDK would send. */
    static final class Md5Checksum implements ExecutionInterceptor {
        @Override
        public SdkHttpRequest modifyHttpRequest(Context.ModifyHttpRequest context, ExecutionAttributes attributes) {
            if (!(context.request() instanceof DeleteObjectsRequest)) {
                return context.httpRequest();
            }
            attributes.putAttribute(SdkInternalExecutionAttribute.HTTP_CHECKSUM, null);
            attributes.putAttribute(SdkExecutionAttribute.RESOLVED_CHECKSUM_SPECS, null);
            try (InputStream body =
                    context.requestBody().orElseThrow().contentStreamProvider().newStream()) {
                String md5 = Md5Utils.md5AsBase64(body);
                return context.httpRequest().copy(request -> request.putHeader("Content-MD5", md5));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
