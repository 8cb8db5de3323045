import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;

/** An agent for where the kernel cannot be asked what a program waits for: says so in the file that FRAMEGRADE_TURNS names. */
public final class FramegradeAnnounce extends InputStream {
    private final InputStream input = new FileInputStream(FileDescriptor.in);
    private final RandomAccessFile turns;

    private FramegradeAnnounce(String path) throws IOException {
        turns = new RandomAccessFile(path, "rw");
    }

    public static void premain(String options) throws IOException {
        System.setIn(new BufferedInputStream(new FramegradeAnnounce(System.getenv("FRAMEGRADE_TURNS"))));
    }

    private void say(char state) throws IOException {
        turns.seek(0);
        turns.write(state);
    }

    @Override
    public int read(byte[] to, int start, int length) throws IOException {
        if (length > 0 && input.available() == 0) say('w');
        try {
            return input.read(to, start, length);
        } finally {
            say('r');
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) == 1 ? one[0] & 0xff : -1;
    }

    @Override
    public int available() throws IOException {
        return input.available();
    }
}
