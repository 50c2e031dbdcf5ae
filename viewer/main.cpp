#include "app/launch.h"

int main(int argc, char** argv) {
    return aftertrace::viewer::launch(argc, argv);
}
