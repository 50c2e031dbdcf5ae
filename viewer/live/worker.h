#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

#include "base/parallel.h"

namespace aftertrace::viewer {

using Task = std::function<void()>;

/// A thread that runs tasks in order. Make it and destroy it on the GUI thread.
class Worker {
public:
    Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    /// Waits for the running task and drops the rest.
    void stop();

    void post(Task task);
    /// Runs a task on the GUI thread.
    void deliver(Task task);
    /// Nothing is queued, running or on its way back.
    bool idle() const;

private:
    struct Queue;

    std::unique_ptr<Queue> queue_;
    std::thread thread_;
};

/// For freed_in_background().
std::shared_ptr<void> background_deleter(std::shared_ptr<const void> object);

/// The same object, but freed in Qt's thread pool. Freeing a million rows would stall the window, and
/// behind a worker's other tasks they would pile up.
template <class T>
std::shared_ptr<T> freed_in_background(std::shared_ptr<T> object) {
    T* address = object.get();
    return std::shared_ptr<T>(background_deleter(std::move(object)), address);
}

/// What a running job knows of its request.
class Ticket {
public:
    Ticket(Worker& worker, const std::shared_ptr<std::atomic<std::uint64_t>>& generation, std::uint64_t own)
        : worker_(&worker), generation_(generation), own_(own) {}

    bool cancelled() const { return *generation_ != own_; }
    /// For work that can be cancelled through its progress callback. The ticket must outlive it.
    Progress progress() const {
        return [this](std::size_t, std::size_t) { return !cancelled(); };
    }
    /// Runs a task on the GUI thread, unless the job has been cancelled by then.
    void deliver(Task task) const;

private:
    Worker* worker_;
    std::shared_ptr<std::atomic<std::uint64_t>> generation_;
    std::uint64_t own_;
};

enum class Cause : std::uint8_t {
    NewQuestion,  ///< an answer under way is of no use
    NewData,      ///< an answer under way is still shown, or a busy session would never get one
    NewTask,      ///< earlier requests are all still carried out
};

/// One kind of background work. Only its newest request waits its turn, unless the cause is NewTask.
class Job {
public:
    explicit Job(Worker& worker) : worker_(worker) {}
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { cancel(); }

    void cancel() { ++*generation_; }
    void start(Cause cause, std::function<void(const Ticket&)> work);

    /// `work(ticket)` makes a shared_ptr on the worker, and `done` receives it on the GUI thread.
    template <class Work, class Done>
    void run(Cause cause, Work work, Done done) {
        start(cause, [work = std::move(work), done = std::move(done)](const Ticket& ticket) {
            ticket.deliver([done, result = freed_in_background(work(ticket))] { done(result); });
        });
    }

private:
    using Counter = std::atomic<std::uint64_t>;

    Worker& worker_;
    std::shared_ptr<Counter> generation_ = std::make_shared<Counter>(0);
    std::shared_ptr<Counter> requests_ = std::make_shared<Counter>(0);
};

}  // namespace aftertrace::viewer
