# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# The first guest. Nothing is forced, so dpkg refuses an unmet dependency or a file of linux-perf's.
set -e

# udev would call groupadd, which stops on a kernel with no sockets, such as the lab's.
printf '%s\n' input:x:901: sgx:x:902: kvm:x:903: render:x:904: >>/etc/group
printf '%s\n' '#!/bin/sh' 'exit 101' >/usr/sbin/policy-rc.d
chmod +x /usr/sbin/policy-rc.d

PATH=/usr/sbin:/usr/bin dpkg --install tools/*.deb
PATH=/usr/sbin:/usr/bin dpkg --install debs/*.deb
cp /boot/vmlinu* /boot/initrd.img-* /lab/out
sync
