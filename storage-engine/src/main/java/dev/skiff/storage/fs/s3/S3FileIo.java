package dev.skiff.storage.fs.s3;

import dev.skiff.storage.error.ErrorCode;
import dev.skiff.storage.error.SkiffException;
import dev.skiff.storage.fs.FileIo;
import dev.skiff.storage.fs.FileStatus;
import dev.skiff.storage.fs.InputFile;
import dev.skiff.storage.fs.Location;
import dev.skiff.storage.fs.StorageProperties;
import dev.skiff.storage.task.Workers;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ServiceClientConfiguration;
import software.amazon.awssdk.services.s3.model.CommonPrefix;
import software.amazon.awssdk.services.s3.model.CopyObjectResponse;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Request;
import software.amazon.awssdk.services.s3.model.ListObjectsV2Response;
import software.amazon.awssdk.services.s3.model.S3Object;

/** An S3 bucket as a file system. A folder exists if any key starts with its name and a slash. */
public final class S3FileIo implements FileIo {
    private static final int PAGE_KEYS = 1000;
    private static final int NEARBY_KEYS = 16;
    private static final int PARALLEL_REQUESTS = 32;

    private final S3Settings settings;
    /** System properties and profiles have a say in it too. */
    private final Object server;

    private final Requests requests;
    private final ConditionalWrites conditional;
    private final boolean singleWriter;
    private final Workers workers = new Workers(PARALLEL_REQUESTS);

    private S3FileIo(S3Settings settings, boolean singleWriter) {
        this.singleWriter = singleWriter;
        this.settings = settings;
        S3Client client = settings.newClient();
        S3ServiceClientConfiguration chosen = client.serviceClientConfiguration();
        server = List.of(chosen.endpointOverride(), chosen.region());
        requests = new Requests(client, settings.server());
        conditional = new ConditionalWrites(requests);
    }

    /** Makes a client of its own, and sends nothing yet. */
    public static FileIo connect(String bucket, StorageProperties properties) {
        return new S3FileIo(new S3Settings(new S3Properties(bucket, properties)), properties.isSingleWriter());
    }

    @Override
    public Object holderOf(Location location) {
        return List.of(server, settings.identity());
    }

    @Override
    public InputFile open(Location file, long size) {
        return new S3InputFile(requests, ObjectName.of(file), size);
    }

    @Override
    public byte[] read(Location file) {
        ObjectName name = ObjectName.of(file);
        return requests.send("read", name, client -> {
            try (InputStream body =
                    client.getObject(get -> get.bucket(name.bucket()).key(name.key()))) {
                return body.readAllBytes();
            }
        });
    }

    @Override
    public OutputStream create(Location file) {
        return new S3Output(requests, writable(file));
    }

    /** An object is durable once its PUT is answered. */
    @Override
    public void sync(Collection<Location> files) {}

    @Override
    public boolean createIfAbsent(Location file, byte[] content) {
        if (!singleWriter) {
            return conditional.create(writable(file), content);
        }
        boolean free = !exists(file);
        if (free) {
            replace(file, content);
        }
        return free;
    }

    @Override
    public void replace(Location file, byte[] content) {
        ObjectName name = writable(file);
        put(name, name.key(), content);
    }

    /** One listing tells a file, a folder and nothing apart; and its errors, unlike those of a HEAD, say what is wrong. */
    @Override
    public Optional<FileStatus> status(Location location) {
        ObjectName name = ObjectName.of(location);
        if (name.key().isEmpty()) {
            return folderStatus(name);
        }
        List<FileStatus> found = new ArrayList<>();
        try {
            walk(name, name.key(), "/", NEARBY_KEYS, page -> {
                page.contents().stream()
                        .filter(object -> object.key().equals(name.key()))
                        .forEach(object -> found.add(file(location, object)));
                page.commonPrefixes().stream()
                        .filter(folder -> folder.prefix().equals(name.prefix()))
                        .forEach(any -> found.add(folder(location)));
                return found.isEmpty()
                        && page.contents().stream()
                                .allMatch(object -> object.key().compareTo(name.prefix()) < 0);
            });
        } catch (SkiffException e) {
            // A policy often allows listing only what is inside the warehouse, which its own name is not.
            if (e.code() == ErrorCode.ACCESS_DENIED) {
                return folderStatus(name);
            }
            throw e;
        }
        return found.stream().findFirst();
    }

    @Override
    public List<FileStatus> list(Location folder) {
        ObjectName name = ObjectName.of(folder);
        int start = name.prefix().length();
        List<FileStatus> entries = new ArrayList<>();
        walk(name, name.prefix(), "/", PAGE_KEYS, page -> {
            for (S3Object object : page.contents()) {
                if (object.key().length() > start && !object.key().endsWith("/")) {
                    entries.add(
                            file(new Location(folder.path() + "/" + object.key().substring(start)), object));
                }
            }
            for (CommonPrefix inner : page.commonPrefixes()) {
                if (inner.prefix().length() > start + 1) {
                    entries.add(folder(new Location(folder.path() + "/"
                            + inner.prefix().substring(start, inner.prefix().length() - 1))));
                }
            }
            return true;
        });
        return entries;
    }

    @Override
    public List<FileStatus> filesBelow(Location folder) {
        ObjectName name = ObjectName.of(folder);
        int start = name.prefix().length();
        return objectsBelow(name).stream()
                .filter(object -> !object.key().endsWith("/"))
                .map(object ->
                        file(new Location(folder.path() + "/" + object.key().substring(start)), object))
                .toList();
    }

    @Override
    public void makeFolders(Location folder) {
        ObjectName name = writable(folder);
        if (!name.key().isEmpty()) {
            put(name, name.prefix(), new byte[0]);
        }
    }

    @Override
    public void delete(Location file) {
        ObjectName name = writable(file);
        deleteKey(name, name.key());
    }

    @Override
    public void deleteAll(Collection<Location> files) {
        List<Location> all = List.copyOf(files);
        workers.forEach(all.size(), PARALLEL_REQUESTS, index -> delete(all.get(index)));
    }

    @Override
    public void deleteEmptyFolder(Location folder) {
        // Some stores have real folders, and would delete what is in one.
        if (list(folder).isEmpty()) {
            ObjectName name = writable(folder);
            deleteKey(name, name.prefix());
        }
    }

    @Override
    public void deleteTree(Location folder) {
        ObjectName name = writable(folder);
        deleteKeys(name, objectsBelow(name).stream().map(S3Object::key).toList());
    }

    /** Moving it away first would copy all of it. */
    @Override
    public void discard(Location folder, Location away) {
        deleteTree(folder);
    }

    @Override
    public void copyAll(Map<Location, Location> targets) {
        workers.map(
                List.copyOf(targets.entrySet()),
                PARALLEL_REQUESTS,
                pair -> copy(ObjectName.of(pair.getKey()), writable(pair.getValue())));
    }

    @Override
    public boolean movesAtOnce(Location location) {
        return false;
    }

    /** Copies everything, and only then deletes what it copied. Others can see both halves, and a failure leaves both. */
    @Override
    public void rename(Location from, Location to) {
        ObjectName source = writable(from);
        FileStatus status = status(from)
                .orElseThrow(
                        () -> new SkiffException(ErrorCode.FILE_NOT_FOUND, "Cannot rename " + from + ": no such file"));
        if (exists(to)) {
            throw new SkiffException(ErrorCode.IO_ERROR, "Cannot rename " + from + ": " + to + " already exists");
        }
        List<Location> files = status.isDirectory()
                ? filesBelow(from).stream().map(FileStatus::location).toList()
                : List.of(from);
        copyAll(files.stream().collect(Collectors.toMap(file -> file, file -> file.moved(from, to))));
        deleteKeys(source, files.stream().map(file -> ObjectName.of(file).key()).toList());
    }

    @Override
    public void close() {
        workers.close();
        requests.close();
        settings.close();
    }

    /** Refuses the first change already, and not only the commit that would end it. */
    private ObjectName writable(Location location) {
        if (!singleWriter) {
            conditional.checkSupported(location);
        }
        return ObjectName.of(location);
    }

    private Optional<FileStatus> folderStatus(ObjectName name) {
        ListObjectsV2Response first = requests.send(
                "read",
                name,
                client -> client.listObjectsV2(
                        list -> list.bucket(name.bucket()).prefix(name.prefix()).maxKeys(1)));
        return name.key().isEmpty() || !first.contents().isEmpty()
                ? Optional.of(folder(name.location()))
                : Optional.empty();
    }

    /** Hands over the pages of a listing for as long as the reader wants more. */
    private void walk(
            ObjectName name,
            String prefix,
            @Nullable String delimiter,
            int pageKeys,
            Predicate<ListObjectsV2Response> reader) {
        String token = null;
        do {
            ListObjectsV2Request request = ListObjectsV2Request.builder()
                    .bucket(name.bucket())
                    .prefix(prefix)
                    .delimiter(delimiter)
                    .maxKeys(pageKeys)
                    .continuationToken(token)
                    .build();
            ListObjectsV2Response page = requests.send("list", name, client -> client.listObjectsV2(request));
            token = reader.test(page) && Boolean.TRUE.equals(page.isTruncated()) ? page.nextContinuationToken() : null;
        } while (token != null);
    }

    private List<S3Object> objectsBelow(ObjectName folder) {
        List<S3Object> objects = new ArrayList<>();
        walk(folder, folder.prefix(), null, PAGE_KEYS, page -> {
            objects.addAll(page.contents());
            return true;
        });
        return objects;
    }

    private CopyObjectResponse copy(ObjectName from, ObjectName to) {
        return requests.send(
                "copy",
                from,
                client -> client.copyObject(copy -> copy.sourceBucket(from.bucket())
                        .sourceKey(from.key())
                        .destinationBucket(to.bucket())
                        .destinationKey(to.key())));
    }

    /** Also deletes the folders that held the keys, innermost first: some stores have real ones, which would stay. */
    private void deleteKeys(ObjectName root, List<String> keys) {
        Set<String> folders = new TreeSet<>();
        for (String key : keys) {
            for (int slash = key.indexOf('/', root.key().length()); slash >= 0; slash = key.indexOf('/', slash + 1)) {
                folders.add(key.substring(0, slash + 1));
            }
        }
        List<String> files = keys.stream().filter(key -> !key.endsWith("/")).toList();
        workers.forEach(files.size(), PARALLEL_REQUESTS, index -> deleteKey(root, files.get(index)));
        for (List<String> level : folders.stream()
                .collect(Collectors.groupingBy(
                        key -> -key.chars().filter(c -> c == '/').count(), TreeMap::new, Collectors.toList()))
                .values()) {
            workers.forEach(level.size(), PARALLEL_REQUESTS, index -> deleteKey(root, level.get(index)));
        }
    }

    private void deleteKey(ObjectName name, String key) {
        requests.send(
                "delete",
                name,
                client -> client.deleteObject(
                        delete -> delete.bucket(name.bucket()).key(key)));
    }

    private void put(ObjectName name, String key, byte[] content) {
        requests.send(
                "write",
                name,
                client -> client.putObject(
                        put -> put.bucket(name.bucket()).key(key), S3Output.body(content, content.length)));
    }

    private static FileStatus file(Location location, S3Object object) {
        return new FileStatus(
                location, false, object.size(), object.lastModified().toEpochMilli());
    }

    private static FileStatus folder(Location location) {
        return new FileStatus(location, true, 0, 0);
    }
}
