#include "live/worker.h"

#include <QObject>
#include <QThreadPool>
#include <condition_variable>
#include <deque>
#include <mutex>

#include "base/clock.h"
#include "platform/system.h"

namespace aftertrace::viewer {
namespace {

/// Each thread has a heap of its own, so what long work has freed is of no use to the others until it is given back.
void run_and_release(const Task& work, Millis long_time) {
    const Millis began = steady_now();
    work();
    if (steady_now() - began > long_time) {
        platform::release_free_memory();
    }
}

constexpr Millis kLongTask = 250;
constexpr Millis kLongFreeing = 10;

}  // namespace

struct Worker::Queue {
    std::mutex mutex;
    std::condition_variable wake;
    std::deque<Task> tasks;
    bool stopping = false;
    std::atomic<int> unfinished = 0;
    std::unique_ptr<QObject> receiver = std::make_unique<QObject>();

    void push(Task task) {
        const std::lock_guard lock(mutex);
        if (!stopping) {
            ++unfinished;
            tasks.push_back(std::move(task));
            wake.notify_one();
        }
    }

    /// Empty once the worker is stopping.
    Task pop() {
        std::unique_lock lock(mutex);
        wake.wait(lock, [this] { return stopping || !tasks.empty(); });
        if (stopping) {
            return {};
        }
        Task task = std::move(tasks.front());
        tasks.pop_front();
        return task;
    }
};

Worker::Worker() : queue_(std::make_unique<Queue>()) {
    thread_ = std::thread([queue = queue_.get()] {
        // Loading keeps every core busy, and the window must not queue behind it.
        platform::lower_thread_priority();
        while (Task task = queue->pop()) {
            run_and_release([&task] { std::exchange(task, nullptr)(); }, kLongTask);
            --queue->unfinished;
        }
    });
}

Worker::~Worker() {
    stop();
    queue_->receiver.reset();
}

void Worker::stop() {
    {
        const std::lock_guard lock(queue_->mutex);
        queue_->stopping = true;
        queue_->wake.notify_one();
    }
    if (thread_.joinable()) {
        thread_.join();
    }
}

void Worker::post(Task task) {
    queue_->push(std::move(task));
}

void Worker::deliver(Task task) {
    ++queue_->unfinished;
    QMetaObject::invokeMethod(
        queue_->receiver.get(),
        [queue = queue_.get(), task = std::move(task)] {
            task();
            --queue->unfinished;
        },
        Qt::QueuedConnection);
}

bool Worker::idle() const {
    return queue_->unfinished == 0;
}

std::shared_ptr<void> background_deleter(std::shared_ptr<const void> object) {
    return {nullptr, [object = std::move(object)](void*) mutable {
                QThreadPool::globalInstance()->start(
                    [held = std::move(object)]() mutable { run_and_release([&held] { held.reset(); }, kLongFreeing); });
            }};
}

void Ticket::deliver(Task task) const {
    worker_->deliver([ticket = *this, task = std::move(task)] {
        if (!ticket.cancelled()) {
            task();
        }
    });
}

void Job::start(Cause cause, std::function<void(const Ticket&)> work) {
    if (cause == Cause::NewQuestion) {
        cancel();
    }
    worker_.post([ticket = Ticket(worker_, generation_, *generation_), requests = requests_, request = ++*requests_,
                  cause, work = std::move(work)] {
        if ((cause == Cause::NewTask || *requests == request) && !ticket.cancelled()) {
            work(ticket);
        }
    });
}

}  // namespace aftertrace::viewer
