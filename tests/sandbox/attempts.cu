// Tries one thing that a sandbox must stop, and prints "done" if it worked. The file named by its argument says what to
// try, and on what. Every load is bounded, because it also runs with no sandbox.
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

bool connect_to_loopback(int kind, int port) {
    sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    return connect(socket(AF_INET, kind, 0), (sockaddr*)&address, sizeof address) == 0;
}

bool connect_to_file(const char* path) {
    sockaddr_un address{AF_UNIX};
    std::strncpy(address.sun_path, path, sizeof address.sun_path - 1);
    return connect(socket(AF_UNIX, SOCK_STREAM, 0), (sockaddr*)&address, sizeof address) == 0;
}

// Pages that are no longer writable do not count towards RLIMIT_DATA.
bool hide_memory() {
    for (int piece = 0; piece < 16; ++piece) {
        void* pages = mmap(nullptr, 16 << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
        if (pages == MAP_FAILED) return false;
        mprotect(pages, 16 << 20, PROT_READ);
    }
    return sleep(20) == 0;
}

bool compute_for(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC) {}
    return true;
}

bool attempt(const char* what, const char* target, const char* own_file) {
    auto is = [&](const char* name) { return std::strcmp(what, name) == 0; };
    pthread_t thread;
    if (is("read")) return open(target, O_RDONLY) >= 0;
    if (is("write")) return open(target, O_WRONLY | O_APPEND) >= 0;
    if (is("create")) return open(target, O_WRONLY | O_CREAT, 0600) >= 0;
    if (is("truncate")) return open(target, O_RDONLY | O_TRUNC) >= 0 || truncate(target, 0) == 0;
    if (is("chmod")) return chmod(target, 0700) == 0;
    if (is("remove")) return unlink(target) == 0;
    if (is("tcp")) return connect_to_loopback(SOCK_STREAM, std::atoi(target));
    if (is("udp")) return connect_to_loopback(SOCK_DGRAM, std::atoi(target));
    if (is("unix")) return connect_to_file(target);
    if (is("signal")) return kill(std::atoi(target), 0) == 0;
    if (is("environment")) return std::getenv(target) != nullptr;
    if (is("shared-memory")) return mmap(nullptr, 4096, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED;
    if (is("process")) return fork() > 0 || (_exit(0), false);
    if (is("thread")) return pthread_create(&thread, nullptr, [](void* none) { return none; }, nullptr) == 0;
    if (is("memory")) return std::calloc(256 << 20, 1) != nullptr;
    if (is("hidden-memory")) return hide_memory();
    if (is("large-file")) return pwrite(open(own_file, O_WRONLY), "x", 1, 100 << 20) == 1;
    if (is("sleep")) return sleep(60) == 0;
    if (is("compute")) return compute_for(std::atof(target));
    if (is("deaf")) return signal(SIGXCPU, SIG_IGN) != SIG_ERR && compute_for(8);
    for (int line = 0; is("output") && line < 30000; ++line) std::printf("%99d\n", line);
    return true;
}

int main(int, char** arguments) {
    char what[32] = {}, target[4096] = {};
    std::fscanf(std::fopen(arguments[1], "r"), "%31s %4095[^\n]", what, target);
    std::puts(attempt(what, target, arguments[1]) ? "done" : "refused");
}
