package dev.skiff.storage.format.orc;

import dev.skiff.storage.format.Corruption;
import dev.skiff.storage.fs.InputFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.apache.orc.CompressionKind;
import org.apache.orc.OrcFile;
import org.apache.orc.OrcProto;
import org.apache.orc.Reader;
import org.apache.orc.impl.BufferChunk;
import org.apache.orc.impl.InStream;
import org.apache.orc.impl.OrcTail;
import org.apache.orc.impl.ReaderImpl;
import org.jspecify.annotations.Nullable;

/** The metadata at a file's end. ORC would read it with codecs of its own; see {@link OrcCodec}. */
record OrcFooter(OrcProto.FileTail stored) {
    static final int HEAP_BYTES_PER_STORED_BYTE = 12;

    static OrcFooter read(InputFile file) {
        try {
            return parse(file);
        } catch (IOException e) {
            throw Corruption.report(file.location(), e);
        }
    }

    private static OrcFooter parse(InputFile file) throws IOException {
        Corruption.check(file.size() > OrcFile.MAGIC.length(), "it is too short to be an ORC file");
        int length = Byte.toUnsignedInt(file.read(file.size() - 1, 1)[0]);
        long start = file.size() - 1 - length;
        OrcProto.PostScript script = OrcProto.PostScript.parseFrom(file.read(start, length));
        Corruption.check(
                script.getMagic().equals(OrcFile.MAGIC), "it does not end as an ORC file does, and may be cut off");
        InStream footer = section(file, script, start, script.getFooterLength());
        return new OrcFooter(OrcProto.FileTail.newBuilder()
                .setPostscript(script)
                .setPostscriptLength(length)
                .setFooter(OrcProto.Footer.parseFrom(InStream.createCodedInputStream(footer)))
                .setFileLength(file.size())
                .build());
    }

    long heapBytes() {
        return (long) HEAP_BYTES_PER_STORED_BYTE * stored.getSerializedSize();
    }

    OrcTail tail() throws IOException {
        return new OrcTail(stored, ByteBuffer.allocate(0));
    }

    InStream.StreamOptions compression() {
        return compression(stored.getPostscript());
    }

    List<OrcProto.StripeStatistics> stripeStatistics(InputFile file) throws IOException {
        OrcProto.PostScript script = stored.getPostscript();
        long end = file.size() - 1 - stored.getPostscriptLength() - script.getFooterLength();
        InStream metadata = section(file, script, end, script.getMetadataLength());
        return OrcProto.Metadata.parseFrom(InStream.createCodedInputStream(metadata))
                .getStripeStatsList();
    }

    /** A text in the footer, or null if it has none under the key. */
    static @Nullable String property(Reader file, String key) {
        return file.hasMetadataValue(key)
                ? StandardCharsets.UTF_8.decode(file.getMetadataValue(key)).toString()
                : null;
    }

    private static InStream section(InputFile file, OrcProto.PostScript script, long end, long length) {
        ByteBuffer bytes = ByteBuffer.wrap(file.read(end - length, Math.toIntExact(length)));
        return InStream.create("metadata", new BufferChunk(bytes, 0), 0, length, compression(script));
    }

    private static InStream.StreamOptions compression(OrcProto.PostScript script) {
        return InStream.options()
                .withCodec(OrcCodec.of(
                        CompressionKind.valueOf(script.getCompression().name())))
                .withBufferSize(ReaderImpl.getCompressionBlockSize(script));
    }
}
